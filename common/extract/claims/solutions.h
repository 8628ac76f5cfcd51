// Gotchas: errors that were solved and could come back. The cues are in exchanges.rules.
#pragma once

#include <optional>
#include <span>

#include "common/extract/claims/finding.h"
#include "common/extract/claims/speech.h"
#include "common/store/records/turn.h"

namespace om::extract {

// A gotcha needs a stated error, a cause outside the code at hand (a default, a limit, a version, the
// platform), a fix, and proof that the fix worked: a command that failed and then passed, or the user's word
// in the next turn. An agent's own "it works now" is no proof. `earlier` are the turns just before, oldest
// first.
std::optional<Finding> find_solution(const Speech& speech, const Turn& turn, std::span<const Turn> earlier,
                                     const Rulebook& rules);

// Whether a command of the turn failed, and passed when it was last run.
bool has_mended_a_command(const Turn& turn);

}  // namespace om::extract
