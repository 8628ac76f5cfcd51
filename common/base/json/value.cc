#include "common/base/json/value.h"

#include "common/base/json/writer.h"
#include "common/base/util/strings.h"

namespace om::json {

std::optional<double> Value::number() const { return is_number() ? parse_double(text()) : std::nullopt; }

std::optional<std::int64_t> Value::integer() const {
  if (!is_number()) return std::nullopt;
  if (const auto exact = parse_integer<std::int64_t>(text())) return exact;
  // Some producers write every number as a float: 3.0, 1e3.
  const auto real = number();
  if (!real || *real < -9e15 || *real > 9e15) return std::nullopt;
  const auto whole = static_cast<std::int64_t>(*real);
  if (static_cast<double>(whole) != *real) return std::nullopt;
  return whole;
}

Value Value::operator[](std::string_view name) const {
  Value found;
  for (const Member member : members()) {
    if (member.name == name) found = member.value;
  }
  return found;
}

Value Value::operator[](std::size_t index) const {
  for (const Value item : items()) {
    if (index-- == 0) return item;
  }
  return {};
}

std::string Value::dump() const { return Writer().value(*this).take(); }

std::string_view describe(Type type) {
  switch (type) {
    case Type::kAbsent: return "missing";
    case Type::kNull: return "null";
    case Type::kFalse:
    case Type::kTrue: return "a boolean";
    case Type::kNumber: return "a number";
    case Type::kString: return "a string";
    case Type::kArray: return "an array";
    case Type::kObject: return "an object";
  }
  return {};
}

}  // namespace om::json
