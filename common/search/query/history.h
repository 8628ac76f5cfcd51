// Ways through the store other than search: along a conversation, a fact's history, and the graph of
// entities.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/search/query/filter.h"
#include "common/search/query/search_context.h"

namespace om::search {

// The conversation that `id` names: itself, or that of the turn with this id. Empty if neither is known.
std::string resolve_conversation(const SearchContext& context, std::string_view id);

// The turn of `hit` with up to `count` turns of its conversation on each side, oldest first.
std::vector<Hit> with_neighbours(const SearchContext& context, const Hit& hit, std::size_t count);

struct Conversation {
  Turn first;
  Turn last;
  std::size_t turns = 0;
};

// The latest that have a turn which `filter` lets through, newest first.
std::vector<Conversation> recent_conversations(const SearchContext& context, const Filter& filter,
                                               std::size_t limit);

// Takes any start of an id that only one memory has. Throws Error if several do.
std::optional<Memory> resolve_memory(const SearchContext& context, std::string_view id);

// The memories that `memory` has superseded, however indirectly, newest first.
std::vector<Memory> predecessors(const SearchContext& context, const Memory& memory);

struct Neighbourhood {
  std::vector<Hit> memories;  // With score 1 those that name the entity; with less, those one step on.
  std::vector<std::string> entities;  // That stand beside it, the commonest first.
};

Neighbourhood related(const SearchContext& context, std::string_view entity, const Filter& filter,
                      std::size_t limit);

}  // namespace om::search
