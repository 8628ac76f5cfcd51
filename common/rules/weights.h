// The weights of a linear classifier: a table with a row for each feature and a column for each question.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace om {

// Log odds in hundredths. Whole numbers add up alike on every machine.
using Scores = std::array<int, 9>;

class Weights {
 public:
  // Each line of `table` is a feature's name and its weights, parted by tabs; those left out are 0. Lines
  // that start with '#' are comments.
  explicit Weights(std::string_view table);

  // `features` are hashes, as Features makes them.
  Scores sum(std::span<const std::uint64_t> features) const;

 private:
  using Row = std::array<std::int16_t, std::tuple_size_v<Scores>>;

  // Open addressing, in slots small enough to stay in the cache: a clause has a hundred features.
  struct Slot {
    std::uint32_t check = 0;  // The half of the hash that did not choose the place.
    std::uint32_t row = 0;    // Row 0 is all zeros, and marks a free slot.
  };

  // Where the feature's slot is, or would go.
  std::size_t place_of(std::uint64_t feature) const;

  std::vector<Slot> slots_;
  std::vector<Row> rows_{Row()};
};

// The tables that `make classifier` writes.
std::string_view clause_weights();
std::string_view role_play_weights();

}  // namespace om
