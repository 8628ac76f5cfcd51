// Computes a memory from its claims and edits. The result does not depend on the order in which they arrived
// or on the contents of cortex/. It depends on the clock only if a claim is dated in the future.
#pragma once

#include <optional>
#include <string>

#include "common/memory/cortex/claim_index.h"

namespace om::memory {

struct Derived {
  Memory memory;
  std::string rule;  // The rule that found the claim with its text. Empty for a journal memory.
};

// Returns nothing if no claim has that id, or if the memory would be a duplicate or a superseded suggestion.
std::optional<Derived> derive(const std::string& id, ClaimIndex& claims);

}  // namespace om::memory
