// What counting and paging need to know of each memory, and the index does not: whether it has faded, and
// what superseded it. Only the files that may say so are read, and each of them once.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/search/query/filter.h"
#include "common/search/query/search_context.h"

namespace om::serve {

// For one thread.
class Catalogue {
 public:
  // Catches up with the index. Call it first in each reading.
  void update(const search::SearchContext& context);

  // With fading applied.
  Status status(index::Doc doc) const { return statuses_[doc]; }
  // Those with this facet's value that `selection` allows and that are active, in the index's order.
  std::vector<index::Doc> active_with(const search::SearchContext& context,
                                      const search::Selection& selection, index::Facet facet,
                                      std::string_view value) const;
  // The memories that this one has superseded directly.
  std::vector<Memory> replaced_by(const search::SearchContext& context, const std::string& id);

 private:
  std::uint64_t epoch_ = 0;
  Time good_until_;
  std::vector<Status> statuses_;
  std::multimap<std::string, index::Doc> by_successor_;
  index::Doc linked_ = 0;  // Documents before this are in by_successor_, if they belong there.
};

}  // namespace om::serve
