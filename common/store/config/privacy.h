// Validates the privacy settings: those that keep data out of the store or separate it into profiles. They
// are never ignored, so nothing is stored while one of them is invalid.
#pragma once

#include <vector>

#include "common/base/util/error.h"
#include "common/store/config/config.h"

namespace om {

// Appended to the message of each such problem.
constexpr const char* kUntilFixed = "; until this is fixed nothing is stored, and no project is recalled";

// Returns a Problem for each privacy setting that is misspelt, misplaced, overridden by a duplicate key or
// left behind in a sync conflict copy, and for each pattern that can never match.
std::vector<Problem> privacy_problems(const Config& config);

// Throws the first of those problems, if there is one.
void require_valid_privacy(const Config& config);

}  // namespace om
