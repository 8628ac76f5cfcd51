#include "common/mcp/arguments.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/error.h"
#include "common/base/strings.h"

namespace om::mcp {
namespace {

// Models often put a number in quotes.
std::optional<std::int64_t> integer_in(json::Value value) {
  return value.is_string() ? parse_integer<std::int64_t>(trim(value.str())) : value.integer();
}

bool is_given(json::Value value) { return value && !trim(value.str("?")).empty(); }

void check(const Parameter& parameter, json::Value value) {
  const auto refuse = [&](const std::string& wanted) {
    throw Error(fmt::format("\"{}\" must be {}", parameter.name, wanted));
  };
  if (!is_given(value)) {
    if (parameter.required) refuse("given, and not empty");
  } else if (parameter.type == Parameter::Type::kInteger) {
    const auto number = integer_in(value);
    if (!number || *number < parameter.least || *number > parameter.most) {
      refuse(fmt::format("a whole number from {} to {}", parameter.least, parameter.most));
    }
  } else if (!value.is_string()) {
    refuse("a string");
  } else if (!parameter.choices.empty() &&
             std::ranges::count(parameter.choices, to_lower(trim(value.str()))) == 0) {
    refuse("one of: " + join(parameter.choices, ", "));
  }
}

}  // namespace

void write_schema(json::Writer& out, const std::vector<Parameter>& parameters) {
  std::vector<std::string_view> required;
  out.begin_object().field("type", "object").key("properties").begin_object();
  for (const Parameter& parameter : parameters) {
    const bool integer = parameter.type == Parameter::Type::kInteger;
    out.key(parameter.name).begin_object().field("type", integer ? "integer" : "string");
    out.field("description", parameter.description);
    if (integer) out.field("minimum", parameter.least).field("maximum", parameter.most);
    if (!parameter.choices.empty()) out.key("enum").list(parameter.choices);
    out.end_object();
    if (parameter.required) required.push_back(parameter.name);
  }
  out.end_object();
  if (!required.empty()) out.key("required").list(required);
  out.end_object();
}

Arguments::Arguments(json::Value given, const std::vector<Parameter>& parameters) : given_(given) {
  if (given && !given.is_object()) throw Error("the arguments must be an object");
  for (const Parameter& parameter : parameters) check(parameter, given[parameter.name]);
}

std::string Arguments::text(std::string_view name) const { return std::string(trim(given_[name].str())); }

std::size_t Arguments::count(std::string_view name, std::size_t otherwise) const {
  const auto number = integer_in(given_[name]);
  return number ? static_cast<std::size_t>(*number) : otherwise;
}

}  // namespace om::mcp
