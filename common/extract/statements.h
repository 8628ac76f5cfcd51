// The first judge, which needs nothing set up: rules for plain statements, applied clause by clause.
#pragma once

#include <vector>

#include "common/extract/finding.h"
#include "common/extract/speech.h"
#include "common/records/turn.h"

namespace om {

std::vector<Finding> find_statements(const Speech& speech, const Turn& turn, const Rulebook& rules);

}  // namespace om
