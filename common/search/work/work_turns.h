// Finds the turns that a question about past work has to read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/search/query/filter.h"
#include "common/search/query/search_context.h"
#include "common/store/project/project.h"

namespace om::search {

// Limits a filter that names no project or conversation to the project `here`, if that has any turns.
Filter within_project(const SearchContext& context, Filter filter, const Project& here);

// Those of `docs` that `selection` allows, newest first.
std::vector<index::Doc> newest_first(const SearchContext& context, const Selection& selection,
                                     std::vector<index::Doc> docs);

// The turns that ran a command, in the order of the index.
std::vector<index::Doc> turns_with_commands(const SearchContext& context);

// Keeps those of the sorted `docs` that have every word of `text`.
void keep_turns_with_words(const SearchContext& context, std::string_view text,
                           std::vector<index::Doc>& docs);

// The turn whose prompt `turn` worked on: itself, or after a "yes" the last request before it.
Turn request_behind(const SearchContext& context, index::Doc doc, const Turn& turn);

}  // namespace om::search
