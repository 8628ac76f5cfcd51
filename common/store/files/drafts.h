// The hidden files that a Draft leaves behind when its writer is killed. They hold whatever was being
// written.
#pragma once

#include <string_view>

#include "common/base/os/platform.h"

namespace om {

// Removes the drafts in `folder`: of the file `name`, or of any. The caller must hold a lock that keeps their
// writers off.
void remove_drafts(const Path& folder, std::string_view name = "");

}  // namespace om
