// A proposal: a memory in the journal that a language model made of one turn. See onememory-store(5).
#pragma once

#include <string_view>

#include "common/records/memory.h"

namespace om {

// Holds an object, in which "supersedes" may name a memory, and "retracts" says that this one does no more
// than end that.
constexpr std::string_view kProposalField = "proposal";

inline bool is_proposal(const Memory& memory) {
  return memory.by == Author::kModel && memory.evidence.size() == 1 &&
         !find_extra(memory.extra, kProposalField).empty();
}

}  // namespace om
