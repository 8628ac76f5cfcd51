// Finds, in one pass, the few places in a text where a rule's pattern is worth trying.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "common/store/redact/rules.h"

namespace om {

// An Aho-Corasick automaton over the keywords of the rules. Safe to share between threads.
class KeywordMatcher {
 public:
  using Rules = std::bitset<128>;

  // A group of keywords that are close together.
  struct Hit {
    std::size_t first;  // The end offsets of the first and last keyword.
    std::size_t last;
    Rules rules;
  };

  explicit KeywordMatcher(std::span<const SecretRule> rules);

  // Returns the hits in the order of the text.
  std::vector<Hit> find(std::string_view text) const;

 private:
  static constexpr std::size_t kLetters = 64;

  // A place where keywords end.
  struct End {
    std::size_t offset;
    std::size_t node;
  };

  void add(std::string_view keyword, std::size_t rule);
  void link();
  std::vector<End> ends_in(std::string_view text) const;

  std::array<std::uint8_t, 256> letters_{};  // Maps bytes to letters; 0 if in no keyword.
  // The transition table, with one row for each node. An entry is the offset of the next row, with its bits
  // inverted if a keyword ends there.
  std::vector<std::int32_t> steps_ = std::vector<std::int32_t>(kLetters);
  std::vector<Rules> rules_ = std::vector<Rules>(1);  // For each node.
  std::size_t longest_keyword_ = 0;
};

}  // namespace om
