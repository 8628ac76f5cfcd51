// Maintains a marked block inside one of the user's files, such as AGENTS.md.
#pragma once

#include <string_view>

#include "common/base/os/platform.h"

namespace om::memory {

// Both functions throw Error, naming the file and line, if the markers are unpaired or the file is not text.
bool has_block(const Path& file);

// Puts `body` between the markers, and appends the markers if there are none. Preserves the rest of the file,
// its mode, its line endings and any link to it. Returns whether the file changed.
bool write_block(const Path& file, std::string_view body);

}  // namespace om::memory
