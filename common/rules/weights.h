// The weights of a linear classifier: a table with a row for each feature and a column for each question.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace om {

// Names of features, each followed by a line break. A name holds no tab.
using Features = std::string;

// Log odds in hundredths. Whole numbers add up alike on every machine.
using Scores = std::array<int, 9>;

class Weights {
 public:
  // Each line of `table` is a feature and its weights, parted by tabs; those left out are 0. Lines that start
  // with '#' are comments.
  explicit Weights(std::string_view table);

  Scores sum(std::string_view features) const;

 private:
  struct Row {
    std::uint64_t feature = 0;  // Its hash; 0 in a free place.
    std::array<std::int16_t, std::tuple_size_v<Scores>> weights{};
  };

  // Where the feature's row is, or would go.
  std::size_t place_of(std::uint64_t feature) const;

  // Open addressing: with a hundred look-ups a clause, std::unordered_map's pointers cost most of the time.
  std::vector<Row> rows_;
};

// The tables that `make classifier` writes.
std::string_view clause_weights();
std::string_view role_play_weights();

}  // namespace om
