// Splits text into search words. For example:
//
//   Don't      dont                          C++, 3.11   c++, 3.11
//   Zoë's      zoe                           src/app.ts  src, app, ts
//   getUserId  get, user, id; getuserid      東京都       東京, 京都; 都
//   no_verify  no, verify; noverify
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace om {

// Longer words, which are usually encoded data, are truncated to this many bytes.
constexpr std::size_t kLongestWord = 64;

struct Word {
  enum class Kind {
    kPlain,
    kPart,   // One part of a compound.
    kWhole,  // A compound's parts joined together. Visited after the parts.
    kPair,   // Two adjacent characters of an unspaced script.
    kLast,   // The last character of unspaced text, so that every character starts a word.
  };

  std::string_view text;  // Result of fold(). Valid only during the callback.
  std::size_t begin = 0;  // Byte offsets in the text.
  std::size_t end = 0;
  Kind kind = Kind::kPlain;
};

void for_each_word(std::string_view text, const std::function<void(const Word&)>& visit);

// Normalises text for phrase search: folds it, drops apostrophes, replaces each run of other non-alphanumeric
// characters with one space, and adds a space at each end. A text contains a phrase if its flattened form
// contains the flattened phrase.
std::string flatten(std::string_view text);

}  // namespace om
