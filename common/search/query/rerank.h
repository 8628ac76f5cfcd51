// The last pass of a deep search: a model reads the query together with each of the best hits. It is better
// than words and vectors at telling an answer from a mention, but it knows nothing of dates, projects or how
// rare a word is, so its opinion adjusts the score and does not replace it.
#pragma once

#include <vector>

#include "common/search/query/semantic_score.h"

namespace om::search {

// The most hits that are reranked. Fewer are read if they are long, which bounds the time.
constexpr std::size_t kMostReranked = 50;

// Raises the scores of `hits` and sets their passages. Removes the vague hits that the model rejects. Without
// a working reranker it only sets the passages.
void rerank(std::vector<Hit>& hits, const Query& query, const SearchContext& context, SemanticScore& turns);

// Whether the hit has no word of the query, and is not clearly on the same subject either.
bool is_vague(const Hit& hit, const Query& query, const SearchContext& context);

}  // namespace om::search
