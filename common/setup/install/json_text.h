// A JSON file that belongs to someone else, edited in place. Every byte outside an edit stays: order,
// spacing, line ends, comments and trailing commas. What is added follows the layout around it, and removing
// it again gives back the very bytes that were there.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/json/document.h"

namespace om::setup {

// From the root: members' names, and in arrays indices in decimal.
using Pointer = std::vector<std::string>;

// Values are valid until the next edit. The pointers of an edit must lead to something.
class JsonText {
 public:
  // Throws Error, with the line but no file, unless `text` is one object.
  explicit JsonText(std::string text);

  const std::string& text() const { return text_; }
  json::Value at(const Pointer& pointer) const;
  // An object or array that holds nothing, not even a comment.
  bool is_hollow(const Pointer& pointer) const;

  // Appends `json` to an array, or as the member `name` to an object.
  void add(const Pointer& container, std::string_view name, std::string_view json);
  void replace(const Pointer& pointer, std::string_view json);
  void remove(const Pointer& pointer);

 private:
  // A member or an element, by its offsets.
  struct Item {
    std::size_t begin = 0;
    std::size_t value = 0;
    std::size_t end = 0;
    std::size_t comma = std::string::npos;  // The one after it.
  };

  void parse();
  Item locate(const Pointer& pointer) const;
  std::vector<Item> items_of(const Item& container) const;
  std::size_t end_of_value(std::size_t at) const;
  std::size_t next_token(std::size_t at) const;
  bool starts_line(const Item& item) const;
  std::string new_line_like(std::size_t at) const;
  std::string indent_unit() const;
  std::string indented(std::string_view json, const std::string& new_line) const;

  std::string text_;
  std::string bare_;  // The same with blanks in the place of comments.
  json::Document document_;
};

}  // namespace om::setup
