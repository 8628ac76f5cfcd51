#include "common/mcp/arguments.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/util/error.h"
#include "common/base/util/strings.h"

namespace om::mcp {
namespace {

// Models often put a number in quotes.
std::optional<std::int64_t> integer_in(json::Value value) {
  return value.is_string() ? parse_integer<std::int64_t>(trim(value.str())) : value.integer();
}

bool is_given(json::Value value) { return value && !trim(value.str("?")).empty(); }

// Accepts "profile" for "user_id". That is its name everywhere else, and ignoring it would mix up profiles.
json::Value argument_in(json::Value given, std::string_view name) {
  return name == "user_id" && !is_given(given[name]) ? given["profile"] : given[name];
}

// Models often put an object or an array in quotes too.
json::Document structure_in(json::Value value) {
  return json::Document(value.is_string() ? std::string(value.str()) : value.dump());
}

// Content is a string, or a list of content blocks as in the model APIs.
Message message_in(json::Value message) {
  const json::Value content = message.is_string() ? message : message["content"];
  if (!content.is_string() && !content.is_array() && !message["role"]) {
    throw Error(R"(each message must be like {"role":"user","content":"..."})");
  }
  std::vector<std::string_view> parts{content.str()};
  for (const json::Value block : content.items()) parts.push_back(block.str(block["text"].str()));
  std::erase(parts, "");
  return {to_lower(trim(message["role"].str("user"))), std::string(trim(join(parts, "\n\n")))};
}

void write_type(json::Writer& out, const Parameter& parameter) {
  if (parameter.type == Parameter::Type::kInteger) {
    out.field("type", "integer").field("minimum", parameter.least).field("maximum", parameter.most);
  } else if (parameter.type == Parameter::Type::kMessages) {
    out.field("type", "array")
        .key("items")
        .raw(
            R"({"type":"object","properties":{"role":{"type":"string","description":"user or assistant."},)"
            R"("content":{"type":"string","description":"What was said, word for word."}},"required":["role","content"]})");
  } else {
    out.field("type", "string");
  }
  if (!parameter.choices.empty()) out.key("enum").list(parameter.choices);
}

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
  } else if (parameter.type == Parameter::Type::kObject) {
    if (!structure_in(value).root().is_object()) refuse("a JSON object");
  } else if (parameter.type == Parameter::Type::kMessages) {
    if (!value.is_string() && value.size() == 0) refuse("a list of one or more messages");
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
    write_type(out.key(parameter.name).begin_object(), parameter);
    out.field("description", parameter.description).end_object();
    if (parameter.required) required.push_back(parameter.name);
  }
  out.end_object();
  if (!required.empty()) out.key("required").list(required);
  out.end_object();
}

Arguments::Arguments(json::Value given, const std::vector<Parameter>& parameters, json::Value meta)
    : given_(given), meta_(meta) {
  if (given && !given.is_object()) throw Error("the arguments must be an object");
  for (const Parameter& parameter : parameters) check(parameter, argument_in(given, parameter.name));
}

std::string Arguments::text(std::string_view name) const {
  return std::string(trim(argument_in(given_, name).str()));
}

std::size_t Arguments::count(std::string_view name, std::size_t otherwise) const {
  const auto number = integer_in(given_[name]);
  return number ? static_cast<std::size_t>(*number) : otherwise;
}

json::Document Arguments::object(std::string_view name) const {
  return is_given(given_[name]) ? structure_in(given_[name]) : json::Document();
}

std::vector<Message> Arguments::messages(std::string_view name) const {
  const json::Document document = structure_in(given_[name]);
  const json::Value list = document.root();
  if (!list.is_array()) return {message_in(list["content"] ? list : given_[name])};
  std::vector<Message> messages;
  for (const json::Value message : list.items()) messages.push_back(message_in(message));
  return messages;
}

}  // namespace om::mcp
