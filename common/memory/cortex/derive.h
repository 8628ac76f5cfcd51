// From claims to a memory. The result depends on the set of claims and edits alone: not on the order in which
// they arrived, nor on what cortex/ holds, nor on the clock, unless one is dated in the future.
#pragma once

#include <optional>
#include <string>

#include "common/memory/cortex/claim_index.h"

namespace om::memory {

struct Derived {
  Memory memory;
  std::string rule;  // That found its first claim; empty for one from the journal.
};

// Nothing if no claim has that id, or if the memory would be a twin or an outdated suggestion.
std::optional<Derived> derive(const std::string& id, Claims& claims);

}  // namespace om::memory
