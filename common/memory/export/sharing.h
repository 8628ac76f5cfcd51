// Keeps personal memories out of files that other people may read.
#pragma once

#include "common/base/os/platform.h"
#include "common/extract/rules/rulebook.h"
#include "common/store/records/memory.h"

namespace om::memory {

// Whether version control tracks `file` (after following links), or would after adding all files. Also true
// for a repository that git cannot be asked about.
bool may_be_committed(const Path& file);

// Whether the memory may be about a person, regardless of its project and category. See personal.rules.
bool is_personal(const Memory& memory, const extract::Rulebook& rules);

}  // namespace om::memory
