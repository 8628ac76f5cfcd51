// A read-only view of parsed JSON. Asking for a missing member or for the wrong type returns an empty value,
// so `line["message"]["content"][0]["text"].str()` needs no checks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace om::json {

enum class Type : std::uint8_t { kAbsent, kNull, kFalse, kTrue, kNumber, kString, kArray, kObject };

// A document is one flat array of nodes, in the order of its text: each container is followed by its
// contents, and each member is a string followed by a value.
struct Node {
  const char* text = nullptr;  // A string's contents, or a number as written.
  std::uint32_t size = 0;      // Bytes in `text`, or the number of children.
  std::uint32_t span = 1;      // Distance in nodes to the next sibling.
  Type type = Type::kAbsent;
};

struct Member;
template <typename Element>
class Children;

// A Value, and any string it returns, is valid until its Document parses again or is destroyed.
class Value {
 public:
  Value() = default;
  explicit Value(const Node* node) : node_(node) {}

  Type type() const { return node_->type; }
  // True if the value is present and not null.
  explicit operator bool() const { return type() != Type::kAbsent && type() != Type::kNull; }
  bool exists() const { return type() != Type::kAbsent; }
  bool is_true() const { return type() == Type::kTrue; }
  bool is_false() const { return type() == Type::kFalse; }
  bool is_bool() const { return is_true() || is_false(); }
  bool is_number() const { return type() == Type::kNumber; }
  bool is_string() const { return type() == Type::kString; }
  bool is_array() const { return type() == Type::kArray; }
  bool is_object() const { return type() == Type::kObject; }

  // The result is always valid UTF-8.
  std::string_view str(std::string_view otherwise = "") const { return is_string() ? text() : otherwise; }
  // Returns a number exactly as it was written.
  std::string_view numeral() const { return is_number() ? text() : ""; }
  std::optional<double> number() const;
  std::optional<std::int64_t> integer() const;

  // The number of elements of an array or members of an object.
  std::size_t size() const { return is_array() || is_object() ? node_->size : 0; }

  // Both take linear time, so use items() and members() in loops. If a name occurs twice the last one wins,
  // as in JavaScript.
  Value operator[](std::string_view name) const;
  Value operator[](std::size_t index) const;

  Children<Value> items() const;
  Children<Member> members() const;

  // Returns compact JSON, or "null" for an absent value.
  std::string dump() const;

 private:
  static constexpr Node kAbsentNode{};

  std::string_view text() const { return {node_->text, node_->size}; }

  const Node* node_ = &kAbsentNode;
};

struct Member {
  std::string_view name;
  Value value;
};

// The Values of an array or the Members of an object, as a forward range.
template <typename Element>
class Children {
 public:
  class Iterator {
   public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = Element;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = Element;

    Iterator() = default;
    explicit Iterator(const Node* node) : node_(node) {}

    Element operator*() const {
      if constexpr (kNamed) {
        return {Value(node_).str(), Value(node_ + 1)};
      } else {
        return Value(node_);
      }
    }
    Iterator& operator++() {
      if constexpr (kNamed) ++node_;
      node_ += node_->span;
      return *this;
    }
    Iterator operator++(int) {
      const Iterator before = *this;
      ++*this;
      return before;
    }
    bool operator==(const Iterator&) const = default;

   private:
    static constexpr bool kNamed = std::is_same_v<Element, Member>;
    const Node* node_ = nullptr;
  };

  Children() = default;
  explicit Children(const Node* parent) : begin_(parent + 1), end_(parent + parent->span) {}

  Iterator begin() const { return begin_; }
  Iterator end() const { return end_; }

 private:
  Iterator begin_;
  Iterator end_;
};

inline Children<Value> Value::items() const {
  return is_array() ? Children<Value>(node_) : Children<Value>();
}

inline Children<Member> Value::members() const {
  return is_object() ? Children<Member>(node_) : Children<Member>();
}

// Returns "a string", "an array" and so on, for messages.
std::string_view describe(Type type);

}  // namespace om::json
