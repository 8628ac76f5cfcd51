// Memories that are close in meaning: paraphrased twins, and conflicts.
//
// A cosine finds them but cannot judge them: "their mother lives in Cork" is nearer to "their father lives in
// Cork" than most twins are to each other. So a pair is sure only if paraphrases.rules also brings both to
// the same words, and any other is at most shown to the user.
#pragma once

#include <vector>

#include "common/extract/rules/rulebook.h"
#include "common/search/query/search_context.h"

namespace om::memory {

struct Pair {
  Memory older;
  Memory newer;
  double cosine = 0;
  bool opposed = false;  // One denies what the other affirms, or they give different figures.
  bool sure = false;

  bool is_worth_a_look() const;
};

// Whether paraphrases.rules brings both to the same words.
bool are_twins(const Memory& a, const Memory& b, const extract::Rulebook& rules);

// When it was last said, whatever was edited since.
Time said(const Memory& memory);

// Of active memories of one profile and project that have vectors, one of them at or after `from`.
std::vector<Pair> close_pairs(const search::SearchContext& context, index::Doc from,
                              const extract::Rulebook& rules);

}  // namespace om::memory
