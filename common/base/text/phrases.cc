#include "common/base/text/phrases.h"

#include <algorithm>

namespace om {

std::size_t Phrases::longest_opening(std::string_view flat) const {
  if (flat.size() < 2) return 0;
  const std::string_view words = flat.substr(1);
  const std::string_view first_word = words.substr(0, words.find(' '));
  if (first_word.empty() || (first_words_[slot_of(first_word)] & bit_of(first_word)) == 0) return 0;
  std::size_t longest = 0;
  for (auto at = list_.find(first_word); at < list_.size(); at = list_.find(first_word, at + 1)) {
    if (at > 0 && list_[at - 1] != '|') continue;
    const std::string_view phrase = list_.substr(at, list_.find('|', at) - at);
    if (words.starts_with(phrase) && words.substr(phrase.size()).starts_with(' '))
      longest = std::max(longest, phrase.size() + 1);
  }
  return longest;
}

bool Phrases::occur_in(std::string_view flat) const {
  for (std::size_t at = 0; at < flat.size(); at = flat.find(' ', at + 1)) {
    if (open(flat.substr(at))) return true;
  }
  return false;
}

std::string_view Phrases::skip_in(std::string_view flat) const {
  while (const std::size_t size = longest_opening(flat)) flat.remove_prefix(size);
  return flat;
}

}  // namespace om
