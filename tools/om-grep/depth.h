// Tells the user what a deep search had to do without.
#pragma once

#include <optional>

#include "common/search/query/search_context.h"

namespace om {

// Returns nothing if both models are there and the last search had vectors for every record. A model that
// fails is reported by the search itself.
std::optional<Problem> lack_of_depth(const Store& store, const search::SearchContext& context);

}  // namespace om
