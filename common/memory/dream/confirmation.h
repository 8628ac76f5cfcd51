// Searches the user's turns for confirmation of an instruction that an assistant stored. See
// cortex/authority.h.
#pragma once

#include <optional>
#include <vector>

#include "common/memory/cortex/cortex_writer.h"
#include "common/search/index/turn_index.h"

namespace om::memory {

// Returns the user's latest sentence that confirms `instruction` for its whole scope. Searches the turns from
// `first` on.
std::optional<Evidence> find_confirmation(const Memory& instruction, const index::TurnIndex& turns,
                                          const extract::Rulebook& rules, index::Doc first = 0);

// Activates each suggested instruction that those turns confirm, and journals the evidence.
void confirm_instructions(CortexWriter& writer, const index::TurnIndex& turns, const extract::Rulebook& rules,
                          index::Doc first);

}  // namespace om::memory
