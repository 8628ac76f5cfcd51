// The review list: the changes made by recent dreams that the user has not kept yet. local/reviewed.ndjson
// records when each memory was kept. Like the dreamlog, it contains no memory text.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "common/memory/edit/editor.h"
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

// Not thread-safe. After a large import the list is as long as the store, so it is rebuilt only when its
// inputs have changed.
class ReviewList {
 public:
  explicit ReviewList(Store store) : store_(std::move(store)) {}

  // Returns the list, unsorted. A superseded memory is not listed, because it is shown with its
  // successor.
  const std::vector<Pending>& update(const search::SearchContext& indexes, const Catalogue& catalogue,
                                     const std::string& profile);

  // Removes the entries for which `is_kept` is true from the list of the last update(). Returns them.
  std::vector<memory::EditName> keep(const std::function<bool(const Pending&)>& is_kept);
  // Undoes that.
  void put_back(const std::vector<memory::EditName>& kept);

 private:
  Store store_;
  std::string inputs_;
  std::optional<Stamp> reviewed_;
  std::vector<Pending> pending_;
};

}  // namespace om::serve
