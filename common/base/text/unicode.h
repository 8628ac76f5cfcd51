// Unicode character classes and case folding for search.
#pragma once

#include <string>
#include <string_view>

namespace om {

enum class Script {
  kNone,      // White space, punctuation, symbols.
  kSpaced,    // Letters, digits and marks of scripts that put spaces between words.
  kUnspaced,  // Chinese, Japanese, Thai and similar. Also Korean, which attaches particles to words.
};

Script script_of(char32_t character);

// Normalises text for comparison: applies NFKC, folds case, and removes accents from Latin, Greek and
// Cyrillic letters. Other scripts keep their marks, which are vowels or change the sound.
std::string fold(std::string_view text);

// Joins each letter with its accents into one character, as keyboards type them (NFC).
std::string compose(const std::string& text);

std::string_view unicode_version();

}  // namespace om
