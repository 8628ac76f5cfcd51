#include "tools/om-serve/api/call.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"

namespace om::serve {
namespace {

constexpr std::string_view kSeeDocument = "see /openapi.json";

std::string in_quotes(std::string_view name) { return fmt::format("\"{}\"", abbreviate(name, 60)); }

// If `path` matches `pattern`, returns its {id}, or "" if the pattern has none.
std::optional<std::string_view> match_path(std::string_view pattern, std::string_view path) {
  const std::vector<std::string_view> wanted = split(pattern, '/');
  const std::vector<std::string_view> given = split(path, '/');
  if (wanted.size() != given.size()) return std::nullopt;
  std::string_view id;
  for (std::size_t at = 0; at < wanted.size(); ++at) {
    if (wanted[at] == "{id}" && !given[at].empty()) {
      id = given[at];
    } else if (wanted[at] != given[at]) {
      return std::nullopt;
    }
  }
  return id;
}

std::vector<std::string> names_in(json::Value object) {
  std::vector<std::string> names;
  for (const json::Member member : object.members()) names.emplace_back(member.name);
  return names;
}

[[noreturn]] void refuse_value(std::string_view name, std::string_view wanted) {
  throw Refusal(400, fmt::format("{} must be {}", name, wanted));
}

// Validates a query parameter, or a string in a body.
void check_text(std::string_view text, json::Value schema, std::string_view name) {
  const std::string_view type = schema["type"].str();
  if (type == "boolean" && text != "true" && text != "false") refuse_value(name, "true or false");
  if (type == "integer") {
    const auto number = parse_integer<std::int64_t>(text);
    if (!number || number < schema["minimum"].integer() || number > schema["maximum"].integer()) {
      refuse_value(name, fmt::format("a whole number from {} to {}", schema["minimum"].numeral(),
                                     schema["maximum"].numeral()));
    }
  }
  // A person types such a value, and reads the answer.
  const std::string_view title = schema["title"].str(name);
  if (schema["minLength"] && trim(text).empty()) throw Refusal(400, fmt::format("{} is empty", title));
  if (const auto most = schema["maxLength"].integer();
      most && std::cmp_greater(count_characters(text), *most))
    throw Refusal(400, fmt::format("{} is too long", title),
                  fmt::format("shorten it to {} characters", *most));
  std::vector<std::string_view> choices;
  for (const json::Value choice : schema["enum"].items()) choices.push_back(choice.str());
  if (!choices.empty() && std::ranges::count(choices, text) == 0)
    refuse_value(name, "one of: " + join(choices, ", "));
}

}  // namespace

Call::Call(json::Value openapi, const Request& request) : openapi_(openapi), request_(request) {
  find_operation();
  check_query();
  check_body();
}

std::string Call::text(std::string_view name) const {
  if (const auto given = request_.parameter(name)) return repair_utf8(*given);
  const json::Value usual = schema_of(name)["default"];
  return usual && !usual.is_string() ? usual.dump() : std::string(usual.str());
}

std::vector<std::string> Call::texts(std::string_view name) const {
  std::vector<std::string> values;
  for (const auto& [key, value] : request_.query) {
    if (key == name) values.push_back(value);
  }
  return values;
}

std::size_t Call::count(std::string_view name) const {
  return parse_integer<std::size_t>(text(name)).value_or(0);
}

void Call::find_operation() {
  for (const auto [pattern, methods] : openapi_["paths"].members()) {
    const auto id = match_path(pattern, request_.path);
    if (!id) continue;
    id_ = *id;
    operation_ = methods[request_.method == "HEAD" ? "get" : to_lower(request_.method)];
    if (operation_) return;
    std::string allowed = join(names_in(methods), ", ");
    std::ranges::transform(allowed, allowed.begin(), to_upper);
    throw Refusal(405, fmt::format("{} takes only {}", pattern, allowed), {}, {{"Allow", allowed}});
  }
  throw Refusal(404, "there is nothing at " + in_quotes(request_.path), std::string(kSeeDocument));
}

void Call::check_query() const {
  for (const auto& [name, value] : request_.query) {
    if (name == "token") continue;
    const json::Value schema = schema_of(name);
    if (!schema) throw Refusal(400, "unknown parameter " + in_quotes(name), std::string(kSeeDocument));
    const bool repeats = schema["type"].str() == "array";
    if (!repeats && request_.parameter(name)->data() != value.data())
      refuse_value(in_quotes(name), "given only once");
    check_text(value, repeats ? resolved(schema["items"]) : schema, in_quotes(name));
  }
  for (const json::Value reference : operation_["parameters"].items()) {
    const json::Value parameter = resolved(reference);
    const std::string_view name = parameter["name"].str();
    if (parameter["in"].str() == "query" && parameter["required"].is_true() && !request_.parameter(name))
      refuse_value(in_quotes(name), "given");
  }
}

void Call::check_body() {
  const json::Value types = operation_["requestBody"]["content"];
  if (!types) {
    if (trim(request_.body).empty()) return;
    throw Refusal(400, "this operation takes no body", "give its parameters in the query");
  }
  const json::Value schema = resolved(types[request_.media_type()]["schema"]);
  if (!schema) throw Refusal(415, "the Content-Type must be " + join(names_in(types), " or "));
  if (!schema["additionalProperties"].is_false()) return;
  if (body_.parse(request_.body); !body_.ok())
    throw Refusal(400, fmt::format("line {} of the body: {}", body_.problem().line, body_.problem().cause));
  check(body(), schema, "the body");
}

// The recursion is only as deep as the schema.
void Call::check(json::Value value, json::Value schema, std::string_view name) const {
  const std::string_view type = schema["type"].str();
  if (type == "boolean" && !value.is_bool()) refuse_value(name, "true or false");
  if (type == "string" && !value.is_string()) refuse_value(name, "a string");
  if (type == "array" && !value.is_array()) refuse_value(name, "an array");
  if (type == "object" && !value.is_object()) refuse_value(name, "an object");
  if (schema["minItems"] && value.size() == 0) refuse_value(name, "a list of at least one");
  if (value.is_string()) check_text(value.str(), schema, name);
  for (const json::Value item : value.items())
    check(item, resolved(schema["items"]), fmt::format("each item of {}", name));

  const std::string known = join(names_in(schema["properties"]), ", ");
  for (const json::Member member : value.members()) {
    const json::Value property = resolved(schema["properties"][member.name]);
    if (!property) throw Refusal(400, "unknown field " + in_quotes(member.name), "the fields are: " + known);
    check(member.value, property, in_quotes(member.name));
  }
  for (const json::Value required : schema["required"].items()) {
    if (!value[required.str()]) refuse_value(in_quotes(required.str()), "given");
  }
  if (schema["minProperties"] && value.size() == 0) refuse_value(name, "an object with any of: " + known);
}

json::Value Call::schema_of(std::string_view parameter) const {
  for (const json::Value reference : operation_["parameters"].items()) {
    const json::Value each = resolved(reference);
    if (each["name"].str() == parameter && each["in"].str() == "query") return resolved(each["schema"]);
  }
  return {};
}

json::Value Call::resolved(json::Value reference) const {
  std::string_view pointer = reference["$ref"].str();
  if (!consume(pointer, "#/")) return reference;
  json::Value target = openapi_;
  for (const std::string_view step : split(pointer, '/')) target = target[step];
  return target;
}

}  // namespace om::serve
