// Splits prose into words and sentences, and classifies the words that people use when talking about
// passwords.
#pragma once

#include <bitset>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace om::heuristic {

// Substrings of the text that was searched, in any order. They may overlap.
using Secrets = std::vector<std::string_view>;

struct Word {
  enum class End { kNone, kClause, kSentence, kLine };

  std::string_view text;  // Without the quotes, brackets and punctuation around it.
  std::string lower;      // In lower case and without a final "!", which `text` keeps.
  End end = End::kNone;
  bool opens_quote = false;
  bool closes_quote = false;
  bool introduces = false;  // Followed by a colon, or by a separate dash, slash, arrow or "=".
  bool asks = false;
};
using Words = std::span<const Word>;

std::vector<Word> words_of(std::string_view text);
// Returns the text from the first word to the last. `words` must not be empty.
std::string_view text_of(Words words);
// Removes the first sentence from `words`, and returns it.
Words take_sentence(Words& words);

class WordSet {
 public:
  // `words` is separated by spaces, and must outlive the set.
  explicit WordSet(std::string_view words);
  bool has(std::string_view word) const;
  bool has(const Word& word) const { return has(word.lower); }

 private:
  std::unordered_set<std::string_view> words_;
  std::bitset<1024> prefilter_;  // By first letter and length. Rejects most words without hashing.
};

// Whether `typed` is `word` with one letter omitted or doubled, or with two letters swapped.
bool is_typo_of(std::string_view typed, std::string_view word);
// Matches "password", "pw", "Passwort", "密码" and so on.
bool names_password(const Word& word);
// Matches words such as "the", "is" and "with".
bool is_function_word(const Word& word);
// Matches words such as "characters", "vault" and "same", which people use when they discuss a password
// without giving it.
bool is_password_term(const Word& word);
// Matches function words, and everyday words such as "wrong", "skip" and "thanks".
bool is_common(const Word& word);
// Whether the word is more likely part of a remark than of a secret: any of the above, or an inflected word
// such as "hashed" or "failing".
bool is_remark_word(const Word& word);

}  // namespace om::heuristic
