// Deletes the temporary files that a Draft leaves when its writer is killed. They may contain private text.
#pragma once

#include <string_view>

#include "common/base/os/platform.h"

namespace om {

// Whether `file` is the name of a draft of the file `name`, or of any file if `name` is empty.
bool is_draft(std::string_view file, std::string_view name = "");

// Deletes the drafts of the file `name` in `folder`, or all drafts there if `name` is empty. The caller must
// hold a lock that excludes their writers.
void remove_drafts(const Path& folder, std::string_view name = "");

}  // namespace om
