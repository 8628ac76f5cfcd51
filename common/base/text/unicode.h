// What search needs to know about characters.
#pragma once

#include <string>
#include <string_view>

namespace om {

enum class Script {
  kNone,      // White space, punctuation, symbols.
  kSpaced,    // Letters, digits and marks of writing that separates its words.
  kUnspaced,  // Chinese, Japanese, Thai and the like; and Korean, whose particles join their words.
};

Script script_of(char32_t character);

// One spelling for all that a reader takes for the same: NFKC, no letter case, and no accents on Latin,
// Greek or Cyrillic letters. Other scripts keep their marks, which are vowels or change the sound.
std::string fold(std::string_view text);

std::string_view unicode_version();

}  // namespace om
