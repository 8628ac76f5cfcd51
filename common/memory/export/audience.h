// Whether others may come to read a file, and what they should not find there.
#pragma once

#include "common/base/os/platform.h"
#include "common/extract/rules/rulebook.h"
#include "common/store/records/memory.h"

namespace om::memory {

// Whether version control tracks the file that `file` is or leads to, or would with the next "add all". True
// in a repository that git cannot be asked about.
bool may_be_committed(const Path& file);

// Whether it may tell of a person, under whatever project and category it is filed. See data/personal.rules.
bool is_personal(const Memory& memory, const extract::Rulebook& rules);

}  // namespace om::memory
