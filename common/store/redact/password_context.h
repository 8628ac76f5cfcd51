// Finds passwords and passphrases by the words around them.
#pragma once

#include <string_view>

#include "common/store/redact/dialogue.h"
#include "common/store/redact/prose_words.h"

namespace om::heuristic {

// Returns the secrets in a text that mentions passwords or logging in.
Secrets passwords_in_prose(std::string_view text);

Asked asked_in(Words sentence);
// Returns the parts of `words` that answer a request for that kind of secret.
Secrets answer_in(Words words, Asked asked);

}  // namespace om::heuristic
