// The first pass of ranking: finds the documents with the highest BM25 scores.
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
  // The upper bound of saturation().
  static constexpr double kUpperBound = kK1 + 1;

  explicit Bm25(const index::Table& table);

  // BM25's term frequency factor, for a term with `weight` in a document of `length` terms. The caller
  // multiplies it by the term's rarity.
  double saturation(double weight, double length) const {
    const double frequency = weight / index::kFullWeight;
    return frequency * kUpperBound / (frequency + kK1 * (1 - kB + kB * length / average_length_));
  }
  double average_length() const { return average_length_; }

 private:
  double average_length_;
};

// Returns the `count` best selected documents, best first; later documents win ties. It uses the MaxScore
// algorithm, which is exact but skips most postings of common terms: once `count` documents have been found,
// a term that cannot reach their scores alone is looked up only for documents that contain a rarer term.
std::vector<Scored> best_by_bm25(const index::Table& table, const Query& query, const Selection& selection,
                                 std::size_t count);

void sort_best_first(std::vector<Scored>& docs);

}  // namespace om::search
