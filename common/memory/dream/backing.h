// Finding the user's own words for an order that an assistant has stored. See consolidate/authority.h.
#pragma once

#include <optional>
#include <vector>

#include "common/memory/cortex/cortex_writer.h"
#include "common/search/index/turn_index.h"

namespace om::memory {

// The latest sentence that backs `order` as far as it reaches, in the turns from `first` on.
std::optional<Evidence> find_backing(const Memory& order, const index::TurnIndex& turns,
                                     const extract::Rulebook& rules, index::Doc first = 0);

// Journals the backing that those turns give to the orders that wait.
void back_orders(CortexWriter& settlement, const index::TurnIndex& turns, const extract::Rulebook& rules,
                 index::Doc first);

}  // namespace om::memory
