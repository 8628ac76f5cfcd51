#include "tools/om-parse/sources/codex_script.h"

#include <span>

#include "tools/om-parse/text.h"

namespace om::parse::codex {
namespace {

bool is_quote_mark(char c) { return c == '"' || c == '\'' || c == '`'; }
bool is_name_character(char c) { return is_alnum(c) || c == '_' || c == '.'; }

// Returns the size of the comment, string, name or single character that `script` starts with.
std::size_t size_of_token(std::string_view script) {
  if (script.starts_with("//")) return text_before(script, "\n").size();
  if (script.starts_with("/*")) return text_before(script, "*/").size() + 2;
  std::size_t end = 1;
  if (is_quote_mark(script[0])) {
    while (end < script.size() && script[end] != script[0]) end += script[end] == '\\' ? 2U : 1U;
    return end + 1;
  }
  while (is_name_character(script[0]) && end < script.size() && is_name_character(script[end])) ++end;
  return end;
}

std::vector<std::string_view> tokens_of(std::string_view script) {
  std::vector<std::string_view> tokens;
  while (!(script = trim(script)).empty()) {
    const std::string_view token = script.substr(0, size_of_token(script));
    script.remove_prefix(token.size());
    if (!starts_with_any(token, {"//", "/*"})) tokens.push_back(token);
  }
  return tokens;
}

void append_string_literal(std::string_view literal, std::string& json) {
  json += '"';
  for (std::size_t at = 1; at + 1 < literal.size(); ++at) {
    const bool is_escaped = literal[at] == '\\';
    const char c = literal[is_escaped ? ++at : at];
    if (c == '"' || (is_escaped && contains("\\bfnrtu", {&c, 1}))) json += '\\';
    json += is_space(c) ? ' ' : c;
  }
  json += '"';
}

// Converts the tokens up to the closing parenthesis.
std::string literal_as_json(std::span<const std::string_view> tokens) {
  std::string json;
  for (std::size_t at = 0; at + 1 < tokens.size() && !is_one_of(tokens[at], {"(", ")"}); ++at) {
    const std::string_view token = tokens[at];
    const std::string_view next = tokens[at + 1];
    if (token[0] == '`' && contains(token, "${")) return {};
    if (is_quote_mark(token[0])) {
      append_string_literal(token, json);
    } else if (next == ":") {
      json.append("\"").append(token).append("\"");
    } else if (token != "," || !is_one_of(next, {"]", "}", ")"})) {
      json += token;
    }
  }
  return json;
}

}  // namespace

std::vector<std::string> arguments_of_calls(std::string_view script, std::string_view function) {
  if (!contains(script, function)) return {};
  std::vector<std::string> arguments;
  const std::vector<std::string_view> tokens = tokens_of(script);
  for (std::size_t at = 0; at + 2 < tokens.size(); ++at) {
    if (tokens[at] == function && tokens[at + 1] == "(")
      arguments.push_back(literal_as_json(std::span(tokens).subspan(at + 2)));
  }
  return arguments;
}

}  // namespace om::parse::codex
