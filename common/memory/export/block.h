// Our marked block in a file that is the user's, such as AGENTS.md.
#pragma once

#include <string_view>

#include "common/base/os/platform.h"

namespace om::memory {

// Both throw Error, naming the file and line, if its markers do not pair or it is no text.
bool has_block(const Path& file);

// Puts `body` between the markers, which go at the end if there are none. Every other byte stays, as do the
// file's mode, its line endings and a link to it. Returns whether the file had to change.
bool write_block(const Path& file, std::string_view body);

}  // namespace om::memory
