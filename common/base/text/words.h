// Cuts text into the words that people search for.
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

// Longer runs, which are encoded data, are cut to this many bytes.
constexpr std::size_t kLongestWord = 64;

struct Word {
  enum class Kind {
    kPlain,
    kPart,   // Of a compound.
    kWhole,  // A compound without its joints; it follows its parts.
    kPair,   // Two characters of unspaced writing.
    kLast,   // The last character of such a run, so that every character starts a word.
  };

  std::string_view text;  // Folded. Valid during the call only.
  std::size_t begin = 0;  // Where it stands in the text, in bytes.
  std::size_t end = 0;
  Kind kind = Kind::kPlain;
};

void for_each_word(std::string_view text, const std::function<void(const Word&)>& visit);

// Folded, without apostrophes, with one blank for each run of what is neither letter nor digit, and one at
// each end. A phrase occurs in a text if its flat form occurs in the text's.
std::string flatten(std::string_view text);

}  // namespace om
