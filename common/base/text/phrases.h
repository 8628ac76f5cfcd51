// A short list of phrases to look for in text. Unlike a regular expression, it costs nothing at start-up.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace om {

// Every `flat` argument is a result of flatten(), or the rest of one from a space on.
class Phrases {
 public:
  // `list` has the phrases as flatten() spells them, with "|" between them: "let me|ill".
  constexpr explicit Phrases(std::string_view list) : list_(list) {
    for (std::string_view rest = list; !rest.empty();) {
      const std::string_view word = rest.substr(0, rest.find_first_of(" |"));
      if (!word.empty()) first_words_[slot_of(word)] |= bit_of(word);
      rest.remove_prefix(std::min(rest.find('|'), rest.size() - 1) + 1);
    }
  }

  bool open(std::string_view flat) const { return longest_opening(flat) > 0; }
  bool occur_in(std::string_view flat) const;
  // Returns what follows the phrases that `flat` opens with.
  std::string_view skip_in(std::string_view flat) const;

 private:
  static constexpr std::size_t slot_of(std::string_view word) { return word.front() & 31; }
  static constexpr std::uint32_t bit_of(std::string_view word) {
    return 1U << (word.back() + word.size()) % 32;
  }
  std::size_t longest_opening(std::string_view flat) const;

  std::string_view list_;
  // A bit for the first word of each phrase. It rules out most other words without a search of the list.
  std::array<std::uint32_t, 32> first_words_{};
};

}  // namespace om
