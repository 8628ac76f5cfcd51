// A small store with turns, memories and a whole index, for the targets that need one.
#pragma once

#include "common/base/util/diagnostics.h"
#include "common/search/query/search.h"
#include "common/store/config/config.h"
#include "common/store/files/store.h"

namespace om::fuzz {

struct Shop {
  // In that folder of the scratch home, in place of whatever is there.
  explicit Shop(std::string_view folder);

  Store store;
  Config config;
  Diagnostics diagnostics{"fuzz", [](std::string_view) {}};
};

// Searches, and shows the hits in each way that the tools do.
void search_and_show(const search::SearchContext& context, const search::SearchRequest& request);

}  // namespace om::fuzz
