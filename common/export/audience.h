// Whether others may come to read a file.
#pragma once

#include "common/os/platform.h"

namespace om {

// Whether version control tracks the file that `file` is or leads to, or would with the next "add all". True
// in a repository that git cannot be asked about.
bool may_be_committed(const Path& file);

}  // namespace om
