// Finds random strings that have no known prefix. Such a string counts as a secret unless its format, a path
// or URL around it, or the words next to it show that it is not one.
#pragma once

#include <string_view>

#include "common/store/redact/prose_words.h"

namespace om::heuristic {

Secrets bare_tokens(std::string_view text);

// Returns the percentage of adjacent character pairs that are rare in words and names. This is about 70 for a
// random string, and under 30 for an identifier.
int randomness(std::string_view value);
// Allows dashes and a leading "0x".
bool is_hexadecimal(std::string_view value);

}  // namespace om::heuristic
