// Tells a password that is made of ordinary words from a remark about a password.
#pragma once

#include <string_view>

#include "common/store/redact/dialogue.h"
#include "common/store/redact/prose_words.h"

namespace om::heuristic {

// Whether the word has only letters and digits, or is kRedacted.
bool is_plain(const Word& word);
// Matches words such as "correct-horse-battery-staple" and "PurpleMonkeyDishwasher".
bool is_joined_phrase(std::string_view word);
// Whether the words look randomly chosen. Up to a third may be common words such as "correct".
bool are_random_words(Words words);
// Whether the words could be a sentence used as a passphrase, as opposed to a sentence about passwords.
bool is_sentence_passphrase(Words words);

// Returns the words at the start of `rest` that form a secret of that kind, or none.
Words value_in(Words rest, Asked kind);

// Adds the words as one secret, if there are any.
void add(Words value, Secrets& found);
// Adds every run of random words in a sentence that is about a passphrase.
void add_random_words(Words sentence, Secrets& found);

}  // namespace om::heuristic
