// A mutable JSON document, for services that stream patches instead of text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/json/document.h"

namespace om::json {
class Writer;
}

namespace om::wire {

class Tree {
 public:
  // Applies one operation at a JSON Pointer, creating missing containers on the way:
  //
  // - "add" sets a value, or inserts it at an index of an array.
  // - "replace" sets a value.
  // - "append" extends a string, an array or an object.
  // - "remove" deletes a value.
  // - "truncate" shortens an array, or a string to a number of UTF-16 code units.
  //
  // Other operations are ignored, as are pointers that go too deep or far beyond the end of an array. Throws
  // Error for an edit that would be slow because the tree is huge.
  void apply(std::string_view operation, std::string_view pointer, json::Value value);

  json::Document to_document() const;

 private:
  void assign(json::Value value);
  void append(json::Value value);
  void truncate(std::size_t size);
  void reset_to(json::Type type);
  Tree* find(std::string_view step);
  Tree* find_or_create(std::string_view step, bool insert);
  void write(json::Writer& out) const;

  json::Type type_ = json::Type::kNull;
  std::string name_;  // Its key, if the parent is an object.
  std::string text_;  // A string's text, or the JSON of a number or a boolean.
  std::vector<Tree> children_;
};

}  // namespace om::wire
