// Passwords and passphrases that are known by the words around them.
#pragma once

#include <string_view>

#include "common/store/redact/dialogue.h"
#include "common/store/redact/prose_words.h"

namespace om::heuristic {

// For a text in which passwords or logging in are spoken of.
Secrets passwords_in_prose(std::string_view text);

Asked asked_in(Words sentence);
// What `words` give in answer to that.
Secrets answer_in(Words words, Asked asked);

}  // namespace om::heuristic
