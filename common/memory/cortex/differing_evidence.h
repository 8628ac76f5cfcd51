// When the user corrects a memory, it keeps its id, and so the quotes that state what it said before. This
// tells those from the quotes that support it.
#pragma once

#include <vector>

#include "common/extract/claims/claim.h"

namespace om::memory {

// Whether the claim comes from a turn, and states another fact than the one that the user wrote in `memory`.
bool differs(const extract::Claim& claim, const Memory& memory);

// Sets the "differs" field of the evidence that comes from such claims, and clears it from the rest.
void mark_differing_evidence(const std::vector<const extract::Claim*>& own, Memory& memory);

}  // namespace om::memory
