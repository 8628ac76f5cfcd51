// Quoting and splitting of POSIX shell command lines.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace om {

// Returns `text` as a single shell word, quoted only if necessary.
std::string shell_word(std::string_view text);
std::string shell_line(const std::vector<std::string>& words);

// Splits a script into words, removing quotes and operators. Variables and globs are not expanded.
std::vector<std::string> shell_words(std::string_view script);

}  // namespace om
