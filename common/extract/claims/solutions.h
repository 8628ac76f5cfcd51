// Finds gotchas: errors that were solved but could happen again. The patterns are in exchanges.rules.
#pragma once

#include <optional>
#include <span>

#include "common/extract/claims/claim_draft.h"
#include "common/extract/claims/speech.h"
#include "common/store/records/turn.h"

namespace om::extract {

// A gotcha needs a stated error, a cause outside the user's code (a default, a limit, a version, the
// platform), a fix, and proof that the fix worked. The proof is a command that failed, or that the user said
// fails, and then passed, or the user's confirmation in the next turn; the agent's own "it works now" does
// not count. `earlier` are the preceding turns, oldest first.
std::optional<ClaimDraft> find_solution(const Speech& speech, const Turn& turn, std::span<const Turn> earlier,
                                        const Rulebook& rules);

// Whether a command of the turn failed and then passed on its last run, and the turn's last command passed.
bool has_fixed_a_command(const Turn& turn);

}  // namespace om::extract
