// A piece of prose as words, and the English that tells a password from what is said about one.
#pragma once

#include <bitset>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace om::heuristic {

// Parts of the text that was searched, in any order. They may overlap.
using Secrets = std::vector<std::string_view>;

struct Word {
  enum class End { kNone, kClause, kSentence, kLine };

  std::string_view text;  // Without the quotes, brackets and punctuation around it.
  std::string lower;      // Nor with a last "!", which may belong to a password.
  End end = End::kNone;
  bool opens_quote = false;
  bool closes_quote = false;
  bool introduces = false;  // A colon follows, or a dash, a slash, an arrow or "=" on its own.
  bool asks = false;
};
using Words = std::span<const Word>;

std::vector<Word> words_of(std::string_view text);
// The text from the first to the last. There must be one.
std::string_view text_of(Words words);
// Removes the first sentence from `words`, and returns it.
Words take_sentence(Words& words);

class WordSet {
 public:
  // `words` are parted by blanks, and must outlive it.
  explicit WordSet(std::string_view words);
  bool has(std::string_view word) const;
  bool has(const Word& word) const { return has(word.lower); }

 private:
  std::unordered_set<std::string_view> words_;
  std::bitset<1024> prefilter_;  // Of first letter and length: most words are turned away unhashed.
};

// With a letter left out or doubled, or two swapped.
bool is_typo_of(std::string_view typed, std::string_view word);
// "Password", "pw", "Passwort", "密码".
bool names_password(const Word& word);
// "The", "is", "with": what holds a sentence together.
bool is_function_word(const Word& word);
// "Characters", "vault", "same": what people name when they speak of a password and do not give it.
bool is_password_term(const Word& word);
// Grammar, or "wrong", "skip", "thanks".
bool is_common(const Word& word);
// Any of those, or "hashed", "failing".
bool is_remark_word(const Word& word);

}  // namespace om::heuristic
