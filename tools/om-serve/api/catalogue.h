// Caches what counting and paging need and the index lacks: whether each memory has faded or is
// excluded, and the wording of each suggestion. A memory's file is read only if it may matter, and only once.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/search/query/filter.h"
#include "common/search/query/search_context.h"
#include "tools/om-serve/api/likeness.h"
#include "tools/om-serve/api/paging.h"

namespace om::serve {

// Not thread-safe.
class Catalogue {
 public:
  // Adds the memories that are new in the index. Call it before the other methods in each request.
  void update(const search::SearchContext& indexes);

  // Returns the status after fading.
  Status status(index::Doc doc) const { return statuses_[doc]; }
  // Returns the memories that `selection` allows, with this status if one is given. Suggestions rank by
  // confidence.
  std::vector<Listed> list(const search::SearchContext& indexes, const search::Selection& selection,
                           std::optional<Status> wanted) const;
  // Returns the active memories that have this facet value and that `selection` allows, in index order.
  std::vector<index::Doc> active_with(const search::SearchContext& indexes,
                                      const search::Selection& selection, index::Facet facet,
                                      std::string_view value) const;
  const Wording& wording(const search::SearchContext& indexes, index::Doc doc);

 private:
  std::uint64_t epoch_ = 0;
  std::uint64_t exclusions_ = 0;
  Time good_until_;
  std::vector<Status> statuses_;
  std::map<index::Doc, Wording> wordings_;
};

}  // namespace om::serve
