// Which memories bear on a prompt. A search always has a best hit; this is the stricter question of whether
// any is worth an agent's attention unasked, and for most prompts the answer is none.
#pragma once

#include <string>
#include <vector>

#include "common/search/query/search.h"

namespace om {

// The closest first. They hold everywhere, or in the project `request.here`.
std::vector<search::Hit> bearing_on(std::string prompt, const search::SearchContext& context,
                                    const search::SearchRequest& request);

}  // namespace om
