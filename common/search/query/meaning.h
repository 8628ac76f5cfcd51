// What a document's meaning adds to the score of its words, once embeddings are on.
#pragma once

#include <optional>
#include <vector>

#include "common/search/query/first_pass.h"
#include "common/search/vectors/vector_search.h"

namespace om::search {

// One query against one table. While embeddings are off or failing it finds nothing, and adds nothing.
class Meaning {
 public:
  struct Trust {
    double least_likeness = 0;  // Of a hit that has no word of the query.
    double deviation = 0;       // What one of standing is worth, as a share of all the words of the query.
  };

  struct Both;
  // Asks the model once for both tables; not for one of which nothing is selected.
  static Both of(const Query& query, const SearchContext& context, const Selection& turns,
                 const Selection& memories);

  explicit operator bool() const { return nearness_.has_value(); }

  // The nearest of the selected documents, as far as they are near enough to be hits without a word.
  std::vector<index::Doc> seeds(const Selection& selection, std::size_t count);
  bool makes_hit(index::Doc doc);

  // See vectors::Nearness::Measure. A document that has no vector yet is taken to be somewhat like the query,
  // so its words find it as they would otherwise.
  double standing(index::Doc doc);
  double likeness(index::Doc doc);
  // In the units of BM25 for this query.
  double worth(double standing) const { return unit_ * std::max(standing, 0.0); }

 private:
  std::optional<vectors::Nearness> nearness_;
  Trust trust_;
  double unit_ = 0;
};

struct Meaning::Both {
  Meaning turns;
  Meaning memories;
};

}  // namespace om::search
