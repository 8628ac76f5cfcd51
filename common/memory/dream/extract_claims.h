// Extracts claims from the turns that om-dream has not processed yet. Takes no lock, so new turns can be
// stored meanwhile.
#pragma once

#include "common/memory/cortex/cortex_writer.h"
#include "common/search/index/turn_index.h"

namespace om::memory {

// A turn's claims depend on the few turns before it. When a turn arrives late or is replaced by a fuller
// version, the turns after it are therefore read again, so that the order of arrival does not matter. If the
// index was rebuilt and `from` no longer matches it, every turn is read.
ExtractedClaims extract_claims(const index::TurnIndex& turns, DreamCursor from,
                               const extract::Rulebook& rules);

}  // namespace om::memory
