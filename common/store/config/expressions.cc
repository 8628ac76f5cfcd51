#include "common/store/config/expressions.h"

#include <algorithm>

#include "common/base/util/strings.h"

namespace om {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

// Finds the first of `marks` at or after `at` that is neither escaped nor inside square brackets.
std::size_t find_unescaped(std::string_view pattern, std::string_view marks, std::size_t at) {
  for (bool in_class = false; at < pattern.size(); ++at) {
    const char c = pattern[at];
    if (!in_class && contains(marks, {&c, 1})) return at;
    if (c == '\\') ++at;
    if (c == '[' || c == ']') in_class = c == '[' || (in_class && pattern[at - 1] == ':');
  }
  return kNowhere;
}

// Converts /body/flags to (?flags)body. A path such as /home/gus or /srv/acme/ is left unchanged.
std::string without_slashes(std::string_view pattern) {
  const std::size_t end = pattern.starts_with('/') ? find_unescaped(pattern, "/", 1) : kNowhere;
  if (end == kNowhere || end == 1) return std::string(pattern);
  const std::string_view body = pattern.substr(1, end - 1);
  const std::string_view flags = pattern.substr(end + 1);
  const bool is_plain = body.find_first_of("\\[(|{*+?") == kNowhere;
  if (flags.find_first_not_of(is_plain ? "gi" : "gimsu") != kNowhere) return std::string(pattern);
  std::string modes(flags);
  std::erase_if(modes, [](char flag) { return flag == 'g' || flag == 'u'; });
  return (modes.empty() ? "" : "(?" + modes + ")").append(body);
}

bool is_about_tags(std::string_view pattern) {
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"\\</", "\\<\\/", "\\<.", "\\<[^", "\\<(.", "\\<([^"},
      [&](std::string_view part) { return contains(pattern, part); });
}

}  // namespace

std::string in_re2_syntax(std::string_view pattern) {
  std::string text = without_slashes(pattern);
  if (contains(text, "\\Q")) return text;
  const bool has_tags = is_about_tags(text);
  for (std::size_t at = 0; (at = find_unescaped(text, "\\", at)) != kNowhere && at + 1 < text.size();
       at += 2) {
    const char mark = text[at + 1];
    const std::size_t after_count = text.find_first_not_of("0123456789,", at + 2);
    if ((mark == '<' || mark == '>') && !has_tags) {
      text.replace(at, 2, std::string("(?:") + mark + "|\\b)");
    } else if (mark == '{' && at > 0 && after_count != kNowhere && is_digit(text[at + 2]) &&
               text.compare(after_count, 2, "\\}") == 0) {
      text.erase(after_count, 1).erase(at, 1);
    }
  }
  return text;
}

}  // namespace om
