// Decides which memories are relevant enough to a prompt to be given to an agent that did not ask for them.
// This is stricter than a search, which always has a best hit: for most prompts no memory qualifies.
#pragma once

#include <string>
#include <vector>

#include "common/search/query/search.h"

namespace om {

// Returns relevant global memories and those of the project `request.here`, most relevant first.
std::vector<search::Hit> relevant_memories(std::string prompt, const search::SearchContext& context,
                                           const search::SearchRequest& request);

}  // namespace om
