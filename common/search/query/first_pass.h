// BM25, and the documents that score highest by it.
#pragma once

#include <cstdint>
#include <vector>

#include "common/search/query/filter.h"
#include "common/search/query/query.h"

namespace om::search {

struct Scored {
  index::Doc doc;
  double score;
};

class Bm25 {
 public:
  static constexpr double kK1 = 0.9;
  static constexpr double kB = 0.25;
  // What saturation() never reaches.
  static constexpr double kMost = kK1 + 1;

  explicit Bm25(const index::Table& table);

  // What a term that occurs with `weight` is worth in a document of `length`, before its rarity.
  double saturation(double weight, double length) const {
    const double frequency = weight / index::kFullWeight;
    return frequency * kMost / (frequency + kK1 * (1 - kB + kB * length / average_length_));
  }
  double average_length() const { return average_length_; }

 private:
  double average_length_;
};

// The `count` best of the selected documents, best first; of equals, the later. The result is exact, though
// most postings of common terms are never decoded: once `count` documents are in hand, a term that could not
// lift a document above them by itself is only looked up for the documents that rarer terms propose
// (MaxScore).
std::vector<Scored> best_by_bm25(const index::Table& table, const Query& query, const Selection& selection,
                                 std::size_t count);

void sort_best_first(std::vector<Scored>& docs);

}  // namespace om::search
