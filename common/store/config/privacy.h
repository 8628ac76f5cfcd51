// A setting that keeps something out of the store, or apart in it, is never ignored. While one may not do
// what its author meant, nothing is stored.
#pragma once

#include <vector>

#include "common/base/util/error.h"
#include "common/store/config/config.h"

namespace om {

// Ends the cause of each such fault.
constexpr const char* kUntilMended = "; until that is mended nothing is stored, and no project is recalled";

// Such settings that are misspelt or misplaced, that a second key of the same name overrides, that a sync has
// set aside in a copy of the file, or that can redact nothing.
std::vector<Problem> privacy_faults(const Config& config);

// Throws the first of them.
void require_sound_privacy(const Config& config);

}  // namespace om
