// Finds pairs of memories with similar meaning, which are duplicates or contradictions.
//
// Cosine similarity finds candidates but cannot decide: "their mother lives in Cork" is closer to "their
// father lives in Cork" than most duplicates are to each other. A pair is therefore certain only if
// paraphrases.rules reduces both to the same words. Other pairs are at most shown to the user.
#pragma once

#include <vector>

#include "common/extract/rules/rulebook.h"
#include "common/search/query/search_context.h"

namespace om::memory {

struct Pair {
  Memory older;
  Memory newer;
  double cosine = 0;
  bool opposed = false;  // One negates the other, or they contain different numbers.
  bool sure = false;

  bool is_worth_showing() const;
};

// Whether paraphrases.rules reduces both to the same words.
bool are_duplicates(const Memory& a, const Memory& b, const extract::Rulebook& rules);

// Returns when the memory was last stated. Later edits do not count.
Time last_stated(const Memory& memory);

// Returns pairs of active memories with vectors, from the same profile and project. At least one memory of
// each pair is at or after `from`.
std::vector<Pair> similar_pairs(const search::SearchContext& context, index::Doc from,
                                const extract::Rulebook& rules);

}  // namespace om::memory
