// Solved problems: the symptom, its cause, the fix, and what was tried in vain. The cues are in
// exchanges.rules.
#pragma once

#include <optional>
#include <span>

#include "common/extract/finding.h"
#include "common/extract/speech.h"
#include "common/records/turn.h"

namespace om {

// A fix counts once an agent reports having made it, or the user says that it worked. Advice alone does not.
// `earlier` are the turns just before, oldest first.
std::optional<Finding> find_solution(const Speech& speech, const Turn& turn, std::span<const Turn> earlier,
                                     std::size_t room, const Rulebook& rules);

}  // namespace om
