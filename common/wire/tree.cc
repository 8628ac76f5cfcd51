#include "common/wire/tree.h"

#include <algorithm>

#include "common/base/json/writer.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"

namespace om::wire {
namespace {

// Together with kMaxNesting, these limit the stack and the memory that one patch can use.
constexpr std::ptrdiff_t kMaxPointerSteps = 32;
constexpr std::size_t kMaxArrayGap = 16;

// Limits the time of one patch. `steps` counts the bytes of its pointer, the members searched or the items
// moved.
void check_edit_cost(std::size_t steps) {
  if (steps > 1000)
    throw Error("an edit of the reply reaches over more than 1,000 members, items or bytes of path");
}

std::string take_step(std::string_view& pointer) {
  consume(pointer, "/");
  std::string step;
  while (!pointer.empty() && pointer.front() != '/') {
    if (consume(pointer, "~1")) {
      step += '/';
    } else if (consume(pointer, "~0")) {
      step += '~';
    } else {
      step += pointer.front();
      pointer.remove_prefix(1);
    }
  }
  return step;
}

}  // namespace

void Tree::apply(std::string_view operation, std::string_view pointer, json::Value value) {
  const bool creates = operation == "append" || operation == "add" || operation == "replace";
  check_edit_cost(pointer.size());
  if (std::ranges::count(pointer, '/') > kMaxPointerSteps) return;
  Tree* parent = nullptr;
  Tree* target = this;
  while (!pointer.empty()) {
    const std::string step = take_step(pointer);
    parent = target;
    target =
        creates ? parent->find_or_create(step, operation == "add" && pointer.empty()) : parent->find(step);
    if (target == nullptr) return;
  }
  if (operation == "append") {
    target->append(value);
  } else if (creates) {
    target->assign(value);
  } else if (operation == "truncate" && value.integer() >= 0) {
    target->truncate(static_cast<std::size_t>(*value.integer()));
  } else if (operation == "remove" && parent != nullptr) {
    const auto place = parent->children_.begin() + (target - parent->children_.data());
    check_edit_cost(static_cast<std::size_t>(parent->children_.end() - place));
    parent->children_.erase(place);
  } else if (operation == "remove") {
    reset_to(json::Type::kNull);
  }
}

void Tree::reset_to(json::Type type) {
  type_ = type;
  text_.clear();
  children_.clear();
}

void Tree::assign(json::Value value) {
  reset_to(value ? value.type() : json::Type::kNull);
  if (value.is_string()) text_ = value.str();
  if (value.is_number() || value.is_bool()) text_ = value.dump();
  children_.reserve(value.size());
  for (const json::Value item : value.items()) children_.emplace_back().assign(item);
  for (const auto [name, member] : value.members()) {
    children_.emplace_back().assign(member);
    children_.back().name_ = name;
  }
}

void Tree::append(json::Value value) {
  if (type_ == json::Type::kString) {
    text_ += value.str();
  } else if (type_ == json::Type::kArray) {
    if (!value.is_array()) children_.emplace_back().assign(value);
    for (const json::Value item : value.items()) children_.emplace_back().assign(item);
  } else if (type_ == json::Type::kObject) {
    for (const auto [name, member] : value.members()) find_or_create(name, false)->assign(member);
  } else {
    assign(value);
  }
}

void Tree::truncate(std::size_t size) {
  if (type_ == json::Type::kArray) children_.resize(std::min(size, children_.size()));
  if (type_ != json::Type::kString) return;
  std::string_view rest = text_;
  while (!rest.empty()) {
    std::string_view after = rest;
    const std::size_t units = take_character(after) > 0xFFFF ? 2 : 1;
    if (units > size) break;
    size -= units;
    rest = after;
  }
  text_.resize(text_.size() - rest.size());
}

Tree* Tree::find(std::string_view step) {
  if (type_ == json::Type::kArray) {
    const auto index = parse_integer<std::size_t>(step);
    return index && *index < children_.size() ? &children_[*index] : nullptr;
  }
  check_edit_cost(children_.size());
  const auto child = std::ranges::find(children_, step, &Tree::name_);
  return child == children_.end() ? nullptr : &*child;
}

Tree* Tree::find_or_create(std::string_view step, bool insert) {
  const auto index = step == "-" ? children_.size() : parse_integer<std::size_t>(step);
  if (type_ != json::Type::kArray && type_ != json::Type::kObject) {
    reset_to(index ? json::Type::kArray : json::Type::kObject);
  }
  if (type_ == json::Type::kObject) {
    if (Tree* child = find(step)) return child;
    children_.emplace_back().name_ = step;
    return &children_.back();
  }
  if (!index || *index > children_.size() + kMaxArrayGap) return nullptr;
  if (*index >= children_.size()) {
    children_.resize(*index + 1);
  } else if (insert) {
    check_edit_cost(children_.size() - *index);
    children_.emplace(children_.begin() + static_cast<std::ptrdiff_t>(*index));
  }
  return &children_[*index];
}

void Tree::write(json::Writer& out) const {
  switch (type_) {
    case json::Type::kNull: out.null(); break;
    case json::Type::kString: out.value(text_); break;
    case json::Type::kArray:
      out.begin_array();
      for (const Tree& child : children_) child.write(out);
      out.end_array();
      break;
    case json::Type::kObject:
      out.begin_object();
      for (const Tree& child : children_) child.write(out.key(child.name_));
      out.end_object();
      break;
    default: out.raw(text_);
  }
}

json::Document Tree::to_document() const {
  json::Writer out;
  write(out);
  return json::Document(out.take());
}

}  // namespace om::wire
