// Finds, in one quick pass, the few places of a text where a rule for secrets is worth trying.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "common/store/redact/rules.h"

namespace om {

// An Aho-Corasick automaton over the cues of the rules. Safe to share between threads.
class KeywordMatcher {
 public:
  using Rules = std::bitset<128>;

  // Cues that lie close together.
  struct Hit {
    std::size_t first;  // Where the first one ends, and where the last.
    std::size_t last;
    Rules rules;
  };

  explicit KeywordMatcher(std::span<const SecretRule> rules);

  // In the order of the text.
  std::vector<Hit> find(std::string_view text) const;

 private:
  static constexpr std::size_t kLetters = 64;

  void add(std::string_view keyword, std::size_t rule);
  void link();

  std::array<std::uint8_t, 256> letters_{};  // 0 for a byte that no cue has.
  // A row for each node. A step is the start of the next row, with its bits inverted if a cue ends there.
  std::vector<std::int32_t> steps_ = std::vector<std::int32_t>(kLetters);
  std::vector<Rules> rules_ = std::vector<Rules>(1);  // By node.
};

}  // namespace om
