// Judges whether a single word looks like a password, or like a name or a piece of code.
#pragma once

#include <string_view>

#include "common/store/redact/prose_words.h"

namespace om::heuristic {

constexpr bool is_symbol(char c) {
  return c == '!' || c == '@' || c == '#' || c == '$' || c == '%' || c == '&' || c == '*' || c == '^';
}

// How much a word looks like a password on its own.
enum class Likeness { kNone, kWeak, kStrong };

Likeness likeness_of(std::string_view word);

// Matches product names such as "Windows11" and "OAuth2".
bool is_product(std::string_view word);

// Finds words with a mix of letters, digits and symbols that is typical of passwords. The text need not
// mention a password.
Secrets strong_passwords(std::string_view text);

}  // namespace om::heuristic
