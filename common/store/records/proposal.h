// A proposal: a memory that a judge derived from one turn. It is stored in the journal; see
// onememory-store(5).
#pragma once

#include <string_view>

#include "common/store/records/memory.h"

namespace om {

// This field marks a proposal, and holds an object with these members:
//   judge, model  who made the proposal
//   supersedes    the id of a memory that it replaces
//   retracts      true if it only ends that memory, and states nothing new
//   clauses       the ids that the clauses of its quote would have as memories
constexpr std::string_view kProposalField = "proposal";

inline bool is_proposal(const Memory& memory) {
  return memory.by == Author::kModel && memory.evidence.size() == 1 &&
         !find_extra(memory.extra, kProposalField).empty();
}

}  // namespace om
