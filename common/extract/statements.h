// The lasting facts that the user states: rules and a classifier, applied clause by clause.
#pragma once

#include <vector>

#include "common/extract/finding.h"
#include "common/extract/speech.h"
#include "common/records/turn.h"

namespace om {

std::vector<Finding> find_statements(const Speech& speech, const Turn& turn, const Rulebook& rules);

// Whether the turn was held with a coding agent, where "we" and "here" mean a project.
bool is_at_work(const Turn& turn, const Rulebook& rules);

}  // namespace om
