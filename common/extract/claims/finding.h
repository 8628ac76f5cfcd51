// Something that was found in a turn and may be worth keeping, and the claim that it makes.
#pragma once

#include <string>
#include <vector>

#include "common/extract/claims/claim.h"
#include "common/extract/rules/rule_set.h"
#include "common/store/records/memory.h"
#include "common/store/records/turn.h"

namespace om::extract {

struct Finding {
  std::string statement;  // Restated or quoted, but without the project's name, a capital or a full stop.
  std::string plain;      // For a quotation, what it says in plain form.
  Category category = Category::kKnowledge;
  bool about_project = false;
  bool is_sure = true;  // Else it is a suggestion.
  double confidence = 0.8;
  Novelty novelty = Novelty::kPlain;
  bool only_ends = false;  // "Trello's gone" ends a memory, and is not worth one.
  std::string quote;       // Word for word, from the turn.
  const Rule* rule = nullptr;
};

// Whether the turn was held with a coding agent, where "we" and "here" mean a project.
bool is_at_work(const Turn& turn, const Rulebook& rules);

// With its wording, scope, id and evidence.
Memory memory_of(const Finding& finding, const Turn& turn, const Rulebook& rules);

// The ids that the clauses of `words` would have as memories of their own, in the turn's project or outside
// it. Whoever has forgotten or archived one of those must not get it back inside a longer sentence.
std::vector<std::string> ids_of_clauses(const std::string& words, const Turn& turn, const Rulebook& rules);

// The finding must have its rule.
Claim claim_of(const Finding& finding, const Turn& turn, const Rulebook& rules);

}  // namespace om::extract
