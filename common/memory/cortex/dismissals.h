// A suggestion that the user has dismissed is not made again in any project of its profile.
#pragma once

#include <span>
#include <vector>

#include "common/extract/claims/claim.h"
#include "common/search/index/memory_index.h"
#include "common/store/records/edit.h"
#include "common/store/records/fact_signature.h"

namespace om::memory {

// Whether the user archived the memory before they or a judge had accepted it. `own` and `edits` are its
// claims and edits.
bool is_dismissal(const Edit& archiving, std::span<const extract::Claim* const> own,
                  std::span<const Edit> edits, const extract::Rulebook& rules);

// Such signatures match each other whatever their memories' projects, and no ordinary signature matches them.
FactSignature signature_across_projects(const Memory& memory);

// Returns the memories, of any status and project, that say the same as `memory`.
std::vector<Memory> alike_across_projects(const Memory& memory, const index::MemoryIndex& memories);

}  // namespace om::memory
