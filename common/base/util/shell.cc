#include "common/base/util/shell.h"

#include <algorithm>
#include <utility>

#include "common/base/util/strings.h"

namespace om {

std::string shell_word(std::string_view text) {
  const auto is_harmless = [](char c) { return is_alnum(c) || contains("+,-./:@_", {&c, 1}); };
  if (!text.empty() && std::ranges::all_of(text, is_harmless)) return std::string(text);
  return "'" + join(split(text, '\''), R"('\'')") + "'";
}

std::string shell_line(const std::vector<std::string>& words) {
  std::vector<std::string> quoted(words.size());
  std::ranges::transform(words, quoted.begin(), shell_word);
  return join(quoted, " ");
}

std::vector<std::string> shell_words(std::string_view script) {
  std::vector<std::string> words(1);
  char quote = 0;
  bool is_escaped = false;
  for (const char c : script) {
    if (std::exchange(is_escaped, false)) {
      words.back() += c;
      continue;
    }
    if (c == '\\' && quote != '\'') {
      is_escaped = true;
    } else if (quote != 0 ? c == quote : c == '\'' || c == '"') {
      quote = quote != 0 ? '\0' : c;
    } else if (quote == 0 && (is_space(c) || contains("|&;<>()", {&c, 1}))) {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  std::erase(words, "");
  return words;
}

}  // namespace om
