// The full scoring, for the few documents that BM25 leaves. An answer seldom repeats the words of its
// question, so a turn is scored with its neighbours and its conversation.
#pragma once

#include <vector>

#include "common/search/query/first_pass.h"
#include "common/search/query/meaning.h"
#include "common/store/project/project.h"

namespace om::search {

// From the index alone: at least the `count` best, best first. Each has a term of the query itself, or is
// near it in meaning.
std::vector<Scored> rank_turns(const SearchContext& context, const Query& query, const Selection& selection,
                               Meaning& meaning, std::size_t count);
std::vector<Scored> rank_memories(const SearchContext& context, const Query& query,
                                  const Selection& selection, Meaning& meaning, std::size_t count);

// What only the record shows: how near the query's words stand, and whether it is of the project `here`.
double factor_from_record(const Hit& hit, const Query& query, const Project& here, TermFinder& finder);

}  // namespace om::search
