// A small store with turns, memories and a complete index, for the targets that need one.
#pragma once

#include "common/base/util/diagnostics.h"
#include "common/search/query/search.h"
#include "common/store/config/config.h"
#include "common/store/files/store.h"

namespace om::fuzz {

struct SampleStore {
  // Creates the store in `folder` under the scratch home, replacing anything that is there.
  explicit SampleStore(std::string_view folder);

  Store store;
  Config config;
  Diagnostics diagnostics{"fuzz", [](std::string_view) {}};
};

// Runs the search, and formats its hits in all the ways that the tools do.
void search_and_show(const search::SearchContext& context, const search::SearchRequest& request);

}  // namespace om::fuzz
