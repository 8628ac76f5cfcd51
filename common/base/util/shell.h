// Command lines as a POSIX shell reads them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace om {

// One word, whatever `text` holds. It is quoted only if it must be.
std::string shell_word(std::string_view text);
std::string shell_line(const std::vector<std::string>& words);

// The words of a script, without their quotes and without the operators between them. Nothing is expanded.
std::vector<std::string> shell_words(std::string_view script);

}  // namespace om
