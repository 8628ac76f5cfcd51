// The second pass of ranking: the full score of the best BM25 candidates. An answer rarely repeats the words
// of its question, so a turn is scored together with its neighbours and its conversation.
#pragma once

#include <vector>

#include "common/search/query/bm25.h"
#include "common/search/query/semantic_score.h"
#include "common/store/project/project.h"

namespace om::search {

// Return at least the `count` best documents, best first, using only the index. Each has a term of the query
// or is semantically close to it.
std::vector<Scored> rank_turns(const SearchContext& context, const Query& query, const Selection& selection,
                               SemanticScore& semantic, std::size_t count);
std::vector<Scored> rank_memories(const SearchContext& context, const Query& query,
                                  const Selection& selection, SemanticScore& semantic, std::size_t count);

// Returns a score factor that needs the loaded record: it rewards query words that are close together, and
// records of the project `here`.
double factor_from_record(const Hit& hit, const Query& query, const Project& here, TermFinder& finder);

}  // namespace om::search
