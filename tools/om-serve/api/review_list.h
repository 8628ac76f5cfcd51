// What recent dreams have changed, less what the user has kept since. local/reviewed.ndjson says when they
// kept which memory; like the dreamlog, it holds no text.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "common/store/files/store.h"
#include "tools/om-serve/api/catalogue.h"

namespace om::serve {

struct Pending {
  std::string id;
  std::string action;
  Time time;
  Time said;
  index::Doc doc = 0;
};

// For one thread. After a large import the list is as long as the store, so it is made again only when what
// it was made from has changed.
class ReviewList {
 public:
  explicit ReviewList(Store store) : store_(std::move(store)) {}

  // Newest first. A superseded memory is shown with its successor, so it is not among them.
  const std::vector<Pending>& update(const search::SearchContext& context, const Catalogue& catalogue,
                                     const std::string& profile);

  // Takes those that `is_kept` off the list as it was last updated, and returns how many.
  std::size_t keep(const std::function<bool(const Pending&)>& is_kept);

 private:
  Store store_;
  std::string made_from_;
  std::optional<Stamp> reviewed_;
  std::vector<Pending> pending_;
};

}  // namespace om::serve
