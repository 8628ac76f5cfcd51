// Tells in one pass over a text which of many patterns cannot match it, without compiling any. RE2's own
// FilteredRE2 compiles them all first, which takes longer than most runs of a tool.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "common/extract/rules/literals.h"

namespace om::extract {

// For one thread.
class Prefilter {
 public:
  explicit Prefilter(std::span<const std::string_view> patterns);

  // In order, and valid until the next call. Every pattern that matches is among them.
  std::span<const std::size_t> candidates(std::string_view text) const;

 private:
  using Index = std::uint16_t;
  static constexpr std::size_t kLetters = 31;
  static constexpr std::size_t kGroup = 64;

  // Of an Aho-Corasick automaton, and as large as a cache line.
  struct alignas(64) Node {
    std::array<Index, kLetters> steps{};
    Index row = 0;  // What the literals that end here meet. Row 0 meets nothing.
  };

  // For a group of patterns, a bit each: whether its first, second and third need is met.
  struct Met {
    std::array<std::uint64_t, kMostRequired> needs{};

    void operator|=(const Met& more) {
#pragma GCC unroll 4
      for (std::size_t need = 0; need < needs.size(); ++need) needs[need] |= more.needs[need];
    }
  };

  bool has_room_for(const AnyOf& literals) const;
  Index add(std::string_view literal);
  std::span<Met> own_row(Index node);
  void link();
  std::span<const Index> rows_reached(std::string_view text) const;

  std::size_t groups_;
  std::vector<Node> nodes_{Node()};
  std::vector<Met> rows_;      // `groups_` to a row.
  std::vector<Met> unneeded_;  // What counts as met in any text.
  mutable std::vector<Index> reached_;
  mutable std::vector<std::size_t> found_;
};

}  // namespace om::extract
