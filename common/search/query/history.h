// Lookups other than search: the turns of a conversation, the history of a memory, and related entities.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/search/query/filter.h"
#include "common/search/query/search_context.h"

namespace om::search {

// Returns `id` if it is a conversation's id, or else the conversation of the turn with that id. Returns "" if
// there is neither.
std::string resolve_conversation(const SearchContext& context, std::string_view id);

// The turn of `hit` with up to `count` turns of its conversation on each side, oldest first.
std::vector<Hit> with_neighbours(const SearchContext& context, const Hit& hit, std::size_t count);

// Returns the latest turn of each of the latest conversations, newest first. A turn without a conversation
// counts as a conversation.
std::vector<index::Doc> latest_turns(const SearchContext& context, const Selection& selection,
                                     std::size_t limit);

struct Conversation {
  Turn first;
  Turn last;
  std::size_t turns = 0;
};

// Counts only the turns that `selection` allows.
Conversation conversation_ending_in(const SearchContext& context, const Selection& selection, index::Doc doc);

// Returns the latest conversations that have a turn which passes `filter`, newest first.
std::vector<Conversation> recent_conversations(const SearchContext& context, const Filter& filter,
                                               std::size_t limit);

// Finds a memory by its id or a prefix of it. Throws Error if several memories have that prefix.
std::optional<Memory> resolve_memory(const SearchContext& context, std::string_view id);

// Returns the memories that `memory` superseded, directly or indirectly, newest first.
std::vector<Memory> predecessors(const SearchContext& context, const Memory& memory);

struct Neighbourhood {
  std::vector<Hit> memories;  // Score 1 if they name the entity; less if they name only one of `entities`.
  std::vector<std::string> entities;  // Entities named together with it, most frequent first.
};

Neighbourhood related(const SearchContext& context, std::string_view entity, const Filter& filter,
                      std::size_t limit);

}  // namespace om::search
