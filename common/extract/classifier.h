// Two small linear classifiers, for the wordings that no rule foresees. See onememory-rules(5).
#pragma once

#include <span>
#include <string_view>

#include "common/extract/clauses.h"
#include "common/records/memory.h"

namespace om {

// The columns of the clause weights. One for each category follows.
enum ClauseColumn : std::size_t { kLasts, kContinues, kFirstCategory };

struct Verdict {
  int lasts = 0;           // The log odds, in hundredths, that the clause is worth keeping.
  bool continues = false;  // If the clause before it is kept, this one belongs with it.
  Category category = Category::kKnowledge;
};

// A verdict whose `lasts` is below `floor` is exact in nothing else.
Verdict judge_clause(std::span<const Clause> clauses, std::size_t at, bool at_work, const Rulebook& rules,
                     int floor);

bool sounds_like_role_play(std::string_view words, const Rulebook& rules);

}  // namespace om
