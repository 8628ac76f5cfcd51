// A proposal: a memory in the journal that a judge made of one turn. See onememory-store(5).
#pragma once

#include <string_view>

#include "common/store/records/memory.h"

namespace om {

// Holds an object. "judge" and "model" say who made it, "supersedes" may name a memory, "retracts" says that
// this one does no more than end that, and "clauses" lists the ids that the clauses of its quote would have.
constexpr std::string_view kProposalField = "proposal";

inline bool is_proposal(const Memory& memory) {
  return memory.by == Author::kModel && memory.evidence.size() == 1 &&
         !find_extra(memory.extra, kProposalField).empty();
}

}  // namespace om
