// The semantic part of a document's score, used when embeddings are on.
#pragma once

#include <optional>
#include <vector>

#include "common/search/query/bm25.h"
#include "common/search/vectors/vector_search.h"

namespace om::search {

// Scores the documents of one table for one query. If embeddings are off or failing, it finds no documents
// and adds nothing to scores.
class SemanticScore {
 public:
  struct Tuning {
    double min_similarity = 0;  // The similarity needed by a hit that has no word of the query.
    double weight = 0;  // The score for a z-score of 1, as a fraction of the query's total term weight.
  };

  struct Pair;
  // Embeds the query once for both tables. Skips a table whose selection is empty.
  static Pair of(const Query& query, const SearchContext& context, const Selection& turns,
                 const Selection& memories, vectors::Patience patience);

  explicit operator bool() const { return comparison_.has_value(); }

  // Returns the nearest selected documents that are similar enough to be hits without any word of the query.
  std::vector<index::Doc> seeds(const Selection& selection, std::size_t count);
  bool makes_hit(index::Doc doc);

  // See vectors::QueryComparison::Measure. A document without a vector gets a moderate z-score, so that it
  // still ranks normally by its words.
  double z_score(index::Doc doc);
  double similarity(index::Doc doc);
  std::vector<double> z_scores_of_passages(index::Doc doc);
  // Converts a z-score to this query's BM25 scale.
  double score_for(double z_score) const { return unit_ * std::max(z_score, 0.0); }

 private:
  std::optional<vectors::QueryComparison> comparison_;
  Tuning tuning_;
  double unit_ = 0;
};

struct SemanticScore::Pair {
  SemanticScore turns;
  SemanticScore memories;
};

}  // namespace om::search
