// Passwords that are made of ordinary words, and how they differ from a remark on one.
#pragma once

#include <string_view>

#include "common/store/redact/dialogue.h"
#include "common/store/redact/prose_words.h"

namespace om::heuristic {

// Letters and digits alone, or what was redacted.
bool is_plain(const Word& word);
// "correct-horse-battery-staple", "PurpleMonkeyDishwasher".
bool is_joined_phrase(std::string_view word);
// Words drawn by lot. One in three may happen to be such as "correct".
bool are_random_words(Words words);
// A sentence of the person's own, which is not about passwords.
bool is_sentence_passphrase(Words words);

// The words that `rest` starts with, if they are a secret of that kind.
Words value_in(Words rest, Asked kind);

// Adds the words as one secret, if there are any.
void add(Words value, Secrets& found);
// Adds runs of drawn words, wherever they stand in a sentence about a passphrase.
void add_random_words(Words sentence, Secrets& found);

}  // namespace om::heuristic
