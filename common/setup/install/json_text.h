// Edits another program's JSON file in place. Every byte outside an edit is kept, including order, spacing,
// line ends, comments and trailing commas. An added value follows the surrounding layout, and removing it
// restores the original bytes.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/json/document.h"

namespace om::setup {

// The path from the root to a value: member names, and array indices in decimal.
using Pointer = std::vector<std::string>;

// A json::Value from at() is valid until the next edit. A pointer passed to an edit must exist.
class JsonText {
 public:
  // Throws Error, with the line but no file, unless `text` is one object.
  explicit JsonText(std::string text);

  const std::string& text() const { return text_; }
  json::Value at(const Pointer& pointer) const;
  // Whether the value is an object or array that holds nothing, not even a comment.
  bool is_empty_container(const Pointer& pointer) const;

  // Appends `json` to an array, or as the member `name` to an object.
  void add(const Pointer& container, std::string_view name, std::string_view json);
  void replace(const Pointer& pointer, std::string_view json);
  void remove(const Pointer& pointer);

 private:
  // The offsets of a member or an array element in the text.
  struct Item {
    std::size_t begin = 0;
    std::size_t value = 0;
    std::size_t end = 0;
    std::size_t comma = std::string::npos;  // The comma that follows it, if any.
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
  std::string bare_;  // text_ with comments replaced by spaces.
  json::Document document_;
};

// Whether `text` holds nothing but white space and comments.
bool is_blank_json(std::string_view text);

// These two give a blank text an empty object, and take it out again.
std::string with_empty_object(std::string blank);
std::string without_empty_object(std::string text);

}  // namespace om::setup
