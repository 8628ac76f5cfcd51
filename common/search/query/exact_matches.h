// Someone who pastes an error message or types an identifier wants that text, and not one like it. Models
// cannot be trusted with the difference.
#pragma once

#include <vector>

#include "common/search/query/query.h"

namespace om::search {

// Raises above all other hits those that contain the whole query, unless it is a request or one plain word,
// and those that contain an identifier from it that few hits have. Their order among themselves is kept.
void put_exact_matches_first(std::vector<Hit>& hits, const Query& query);

}  // namespace om::search
