// What lasts of an assistant's words because of what the user said beside them. The cues are in
// exchanges.rules.
#pragma once

#include <optional>

#include "common/extract/finding.h"
#include "common/extract/speech.h"
#include "common/records/turn.h"

namespace om {

// The specifics of a plan in the reply of `previous`, if `speech` accepts it.
std::optional<Finding> find_accepted_plan(const Speech& speech, const Turn& previous, const Rulebook& rules);

// What an agent measured, if `speech` asks how an experiment came out.
std::optional<Finding> find_result(const Speech& speech, const Turn& turn, const Rulebook& rules);

}  // namespace om
