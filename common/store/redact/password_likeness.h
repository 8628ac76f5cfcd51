// What a single word looks like: a password, or a name or a piece of code.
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

// "Windows11", "OAuth2".
bool is_product(std::string_view word);

// Those that mix letters, digits and signs as little else does, in a text that need not name a password.
Secrets strong_passwords(std::string_view text);

}  // namespace om::heuristic
