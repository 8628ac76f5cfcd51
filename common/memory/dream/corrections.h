// Removes the memories that a judge made from text which om-parse has since taken out of a turn.
#pragma once

#include "common/memory/cortex/claim_index.h"
#include "common/search/index/turn_index.h"

namespace om::memory {

// Claims made by rules are derived again whenever their turn changes, but a judge's proposals stay in the
// journal. This checks the corrected turns from document `first` on, and drops each proposal whose quote is
// no longer in its turn, unless the user has edited, kept or pinned that memory.
void drop_outdated_proposals(ClaimIndex& claims, const index::TurnIndex& turns, index::Doc first);

}  // namespace om::memory
