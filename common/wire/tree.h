// A JSON document that patches can edit, for services that stream changes instead of text.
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
  // Applies one operation at a JSON Pointer, creating the containers on the way:
  //
  //   add       sets; at an array's index it inserts       replace   sets
  //   append    extends a string, an array or an object    remove    deletes
  //   truncate  cuts an array, or a string to so many UTF-16 code units
  //
  // Others are ignored, as are pointers that go too deep or far beyond the end of an array. Throws Error for
  // an edit that would take time in proportion to a huge tree.
  void apply(std::string_view operation, std::string_view pointer, json::Value value);

  json::Document to_document() const;

 private:
  void assign(json::Value value);
  void append(json::Value value);
  void truncate(std::size_t size);
  void become(json::Type type);
  Tree* find(std::string_view step);
  Tree* reach(std::string_view step, bool insert);
  void write(json::Writer& out) const;

  json::Type type_ = json::Type::kNull;
  std::string name_;  // Within an object.
  std::string text_;  // A string's text, or the JSON of a number or a truth value.
  std::vector<Tree> children_;
};

}  // namespace om::wire
