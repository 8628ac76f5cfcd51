// Tells in one pass over a text which of many patterns cannot match it, without compiling any. RE2's own
// FilteredRE2 compiles them all first, which takes longer than most runs of a tool.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace om {

class Prefilter {
 public:
  explicit Prefilter(std::span<const std::string_view> patterns);

  // In order. Every pattern that matches is among them.
  std::vector<std::size_t> candidates(std::string_view text) const;

 private:
  using Node = std::uint32_t;
  static constexpr std::size_t kLetters = 32;

  // That a literal occurs meets needs of one pattern.
  struct Hit {
    std::uint32_t pattern;
    std::uint8_t need;   // As in needs_.
    std::uint32_t next;  // Another hit at the same node; 0 for none.
  };

  void add(std::string_view literal, Hit hit);
  void link();

  // An Aho-Corasick automaton.
  std::vector<std::array<Node, kLetters>> steps_{{}};
  std::vector<std::uint32_t> first_hit_{0};
  std::vector<Hit> hits_{{}};
  std::vector<std::uint8_t> needs_;  // By pattern, a bit for each.
};

}  // namespace om
