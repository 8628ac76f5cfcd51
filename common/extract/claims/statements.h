// The first judge, which needs nothing set up: rules for plain statements, applied clause by clause.
#pragma once

#include <vector>

#include "common/extract/claims/finding.h"
#include "common/extract/claims/speech.h"
#include "common/store/records/turn.h"

namespace om::extract {

std::vector<Finding> find_statements(const Speech& speech, const Turn& turn, const Rulebook& rules);

}  // namespace om::extract
