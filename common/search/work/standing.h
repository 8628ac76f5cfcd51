// Reads from the turns of one piece of work where it stands.
#pragma once

#include <vector>

#include "common/search/query/hidden_facts.h"
#include "common/search/work/handoff.h"

namespace om::search {

// `docs` are the turns, oldest first. There must be at least one.
Handoff standing_of(const SearchContext& context, const std::vector<index::Doc>& docs, HiddenFacts& hidden);

// Both take the last few turns, newest first. Work can be neither.
// Whether the agent was cut off, or left steps open or commands failing.
bool is_unfinished(const std::vector<Turn>& turns);
// Whether the whole plan is done, or the user closed with thanks or a commit.
bool is_wrapped_up(const std::vector<Turn>& turns);

}  // namespace om::search
