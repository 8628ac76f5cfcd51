// The cached vectors of either the turns or the memories, with nearest-neighbour search.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "common/search/vectors/passages.h"
#include "common/search/vectors/segment.h"

namespace om::vectors {

struct Range {
  Doc first = 0;
  Doc end = 0;
};

struct Near {
  Doc doc;
  double cosine;
};

// Not thread-safe. A damaged segment is deleted, and its documents have no vectors until the next dream. Only
// the index table can cause index::Unusable.
class VectorTable {
 public:
  // Keeps only the `segments` that still match `documents`.
  VectorTable(const Store& store, const Documents& documents, Segments segments);

  // Sorted, and not overlapping.
  const Segments& segments() const { return segments_; }
  // Adds `segment`, replacing the segments that it overlaps.
  void add(std::shared_ptr<const Segment> segment);
  // The documents without vectors, latest first.
  std::vector<Range> gaps() const;

  // The cosine of each embedded passage, in order, and the highest of them. Both return nothing for a
  // document in a gap.
  std::optional<std::vector<double>> cosines(const QueryVector& query, Doc doc);
  std::optional<double> cosine(const QueryVector& query, Doc doc);
  // Only for a memory, which is one passage.
  std::optional<Vector> vector(Doc doc);

  // Returns approximately the `count` nearest allowed documents, best first. It picks several times that many
  // by Hamming distance, and computes the cosine only for those.
  std::vector<Near> nearest(const QueryVector& query, std::size_t count,
                            const std::function<bool(Doc)>& allows);

  // Verifies all checksums. Returns false if a segment was damaged.
  bool check_all();

 private:
  std::optional<std::string_view> numbers(Doc doc);
  template <typename Work>
  bool attempt(const Segment& segment, Work work);

  Path folder_;
  Doc size_;
  Segments segments_;
};

}  // namespace om::vectors
