// A ClaimDraft is a statement that the rules or a judge found in a turn. The functions here complete it into
// a memory and a claim.
#pragma once

#include <string>
#include <vector>

#include "common/extract/claims/claim.h"
#include "common/extract/rules/rule_set.h"
#include "common/store/records/memory.h"
#include "common/store/records/turn.h"

namespace om::extract {

struct ClaimDraft {
  std::string statement;  // Restated or quoted; without the project prefix, initial capital or full stop.
  std::string plain;      // For a quotation, its plain form (see clauses.h).
  Category category = Category::kKnowledge;
  bool about_project = false;
  bool is_sure = true;  // If false, the memory is a suggestion.
  double confidence = 0.8;
  Novelty novelty = Novelty::kPlain;
  bool only_ends = false;  // Ends a memory without making a new one, as "Trello's gone" does.
  std::string quote;       // Copied exactly from the turn.
  const Rule* rule = nullptr;
};

// Whether the turn is with a coding agent, where "we" and "here" refer to a project.
bool is_coding_turn(const Turn& turn, const Rulebook& rules);

// Returns the memory with its text, project, id and evidence set.
Memory memory_of(const ClaimDraft& draft, const Turn& turn, const Rulebook& rules);

// Returns the ids that the clauses of `words` would have as separate memories, global or in the turn's
// project. They keep a forgotten or archived memory from coming back as part of a longer sentence.
std::vector<std::string> ids_of_clauses(const std::string& words, const Turn& turn, const Rulebook& rules);

// `draft.rule` must be set.
Claim claim_of(const ClaimDraft& draft, const Turn& turn, const Rulebook& rules);

}  // namespace om::extract
