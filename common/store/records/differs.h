#pragma once

#include "common/store/records/memory.h"

namespace om {

// This field marks evidence for something that the user has since corrected, which is no support for the
// memory.
constexpr std::string_view kDiffersField = "differs";

inline bool differs(const Evidence& evidence) { return !find_extra(evidence.extra, kDiffersField).empty(); }

}  // namespace om
