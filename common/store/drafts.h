// The hidden files that replace_file() leaves behind when it is killed. They hold whatever was being written.
#pragma once

#include <string_view>

#include "common/os/platform.h"

namespace om {

// Removes the drafts in `folder`: of the file `name`, or of any. The caller must hold a lock that keeps their
// writers off.
void remove_drafts(const Path& folder, std::string_view name = "");

}  // namespace om
