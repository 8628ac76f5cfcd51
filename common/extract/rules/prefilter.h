// Rules out, in one pass over a text, the patterns that cannot match it, without compiling any of them. RE2's
// FilteredRE2 compiles all patterns first, which takes longer than most runs of a tool.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "common/extract/rules/literals.h"

namespace om::extract {

// Not thread-safe.
class Prefilter {
 public:
  explicit Prefilter(std::span<const std::string_view> patterns);

  // Returns the indexes of the patterns that may match, in ascending order. Valid until the next call.
  std::span<const std::size_t> candidates(std::string_view text) const;

 private:
  using Index = std::uint16_t;
  static constexpr std::size_t kLetters = 31;
  static constexpr std::size_t kGroup = 64;

  // A node of an Aho-Corasick automaton. It has the size of a cache line.
  struct alignas(64) Node {
    std::array<Index, kLetters> steps{};
    Index row = 0;  // The row of `rows_` that the literals ending here satisfy. Row 0 satisfies nothing.
  };

  // For each of the three requirements, one bit for each pattern of a group: whether it is satisfied.
  struct Satisfied {
    std::array<std::uint64_t, kMaxRequired> needs{};

    void operator|=(const Satisfied& more) {
#pragma GCC unroll 4
      for (std::size_t need = 0; need < needs.size(); ++need) needs[need] |= more.needs[need];
    }
  };

  bool has_room_for(const AnyOf& literals) const;
  Index add(std::string_view literal);
  std::span<Satisfied> own_row(Index node);
  void link();
  std::span<const Index> rows_reached(std::string_view text) const;

  std::size_t groups_;
  std::vector<Node> nodes_{Node()};
  std::vector<Satisfied> rows_;      // Each row has `groups_` entries.
  std::vector<Satisfied> unneeded_;  // Requirements that count as satisfied for every text.
  mutable std::vector<Index> reached_;
  mutable std::vector<std::size_t> found_;
};

}  // namespace om::extract
