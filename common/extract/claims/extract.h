// From a turn to the claims that it makes. When in doubt it makes none: the turn is still searchable.
#pragma once

#include <span>
#include <vector>

#include "common/extract/claims/claim.h"
#include "common/store/records/turn.h"

namespace om::extract {

// How many turns before it can bear on a turn's claims.
constexpr std::size_t kTurnsOfContext = 3;

struct Context {
  std::span<const Turn> earlier;  // Up to kTurnsOfContext of the same conversation, oldest first.
  bool in_role_play = false;      // The conversation opened as one.
};

// A pure function of its arguments. `turn` must be a stored one.
std::vector<Claim> extract(const Turn& turn, const Context& context, const Rulebook& rules);

// Whether a conversation that begins with this turn is a role-play.
bool opens_role_play(const Turn& turn, const Rulebook& rules);

}  // namespace om::extract
