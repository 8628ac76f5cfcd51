// Reads the turns that are not dreamt yet. It takes no lock, so turns keep arriving meanwhile.
#pragma once

#include "common/memory/cortex/cortex_writer.h"
#include "common/search/index/turn_index.h"

namespace om::memory {

// A turn's claims depend on the few turns before it. So a turn that arrives late, or in a fuller version, has
// those after it read again, and the result is the same for any order of arrival. If `from` does not fit the
// index, which has then been rebuilt, every turn is read.
Findings find_claims(const index::TurnIndex& turns, Bookmark from, const extract::Rulebook& rules);

}  // namespace om::memory
