// Random strings with no prefix that says what they are. One is a secret unless something says that it is
// not: its form, the path or address that it is part of, or the words beside it.
#pragma once

#include <string_view>

#include "common/store/redact/prose_words.h"

namespace om::heuristic {

Secrets bare_tokens(std::string_view text);

// Of a hundred neighbouring characters, how many are seldom neighbours in a word or a name. About 70 in a
// random string, and under 30 in an identifier.
int randomness(std::string_view value);
// With dashes or "0x", too.
bool is_hexadecimal(std::string_view value);

}  // namespace om::heuristic
