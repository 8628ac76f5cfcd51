// The vectors that the cache has for the turns, or for the memories, and the search among them.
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

// For one thread. A segment that proves damaged is deleted, and its documents have no vectors until the next
// dream; index::Unusable comes only from the table.
class VectorTable {
 public:
  // Takes those of `segments` that fit `documents`.
  VectorTable(const Store& store, const Documents& documents, Segments segments);

  // In order, and apart from each other.
  const Segments& segments() const { return segments_; }
  // In the place of those that it covers.
  void add(std::shared_ptr<const Segment> segment);
  // The documents without vectors, latest first.
  std::vector<Range> gaps() const;

  std::optional<double> cosine(const Probe& probe, Doc doc);
  std::optional<Vector> vector(Doc doc);

  // About the `count` nearest of the allowed documents, best first: several times as many are picked by
  // their bits alone, and only those are scored.
  std::vector<Near> nearest(const Probe& probe, std::size_t count, const std::function<bool(Doc)>& allows);

  // Returns whether all was sound.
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
