// Extracts claims from a turn with rules. It prefers to miss a claim than to make a wrong one, because the
// turn itself stays searchable.
#pragma once

#include <span>
#include <vector>

#include "common/extract/claims/claim.h"
#include "common/store/records/turn.h"

namespace om::extract {

// The number of earlier turns that can affect a turn's claims.
constexpr std::size_t kTurnsOfContext = 3;

struct Context {
  std::span<const Turn> earlier;  // Up to kTurnsOfContext of the same conversation, oldest first.
  bool in_role_play = false;      // The conversation started as a role-play.
};

// The result depends only on the arguments. `turn` must have been read from the store.
std::vector<Claim> extract(const Turn& turn, const Context& context, const Rulebook& rules);

// Whether a conversation that begins with this turn is a role-play.
bool opens_role_play(const Turn& turn, const Rulebook& rules);

}  // namespace om::extract
