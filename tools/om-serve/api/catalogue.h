// Caches what counting and paging need and the index lacks: whether each memory has faded, and what
// superseded it. A memory's file is read only if it may matter, and only once.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/search/query/filter.h"
#include "common/search/query/search_context.h"

namespace om::serve {

// Not thread-safe.
class Catalogue {
 public:
  // Adds the memories that are new in the index. Call it before the other methods in each request.
  void update(const search::SearchContext& indexes);

  // Returns the status after fading.
  Status status(index::Doc doc) const { return statuses_[doc]; }
  // Returns the active memories that have this facet value and that `selection` allows, in index order.
  std::vector<index::Doc> active_with(const search::SearchContext& indexes,
                                      const search::Selection& selection, index::Facet facet,
                                      std::string_view value) const;
  // Returns the memories that this one has directly superseded.
  std::vector<Memory> replaced_by(const search::SearchContext& indexes, const std::string& id);

 private:
  std::uint64_t epoch_ = 0;
  Time good_until_;
  std::vector<Status> statuses_;
  std::multimap<std::string, index::Doc> by_successor_;
  index::Doc linked_ = 0;  // Superseded documents before this one are already in by_successor_.
};

}  // namespace om::serve
