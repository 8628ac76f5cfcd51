#include "common/memory/cortex/dismissals.h"

#include <algorithm>

#include "common/base/util/hash.h"
#include "common/extract/claims/memory_id.h"
#include "common/memory/cortex/authority.h"

namespace om::memory {

bool is_dismissal(const Edit& archiving, std::span<const extract::Claim* const> own,
                  std::span<const Edit> edits, const extract::Rulebook& rules) {
  const auto was_accepted = [&](const extract::Claim* claim) {
    return claim->time <= archiving.time && claim->memory.status != Status::kSuggested &&
           !(is_by_assistant(*claim) && is_instruction(extract::statement_of(claim->memory), rules));
  };
  return archiving.by == Author::kUser && !is_kept(edits) && std::ranges::none_of(own, was_accepted);
}

FactSignature signature_across_projects(const Memory& memory) {
  FactSignature signature = FactSignature::of(memory);
  signature.profile = hash_fields({"across projects", memory.profile});
  signature.project = 0;
  return signature;
}

std::vector<Memory> alike_across_projects(const Memory& memory, const index::MemoryIndex& memories) {
  return memories.revealing(signature_across_projects(memory), signature_across_projects);
}

}  // namespace om::memory
