// Appends lines to a file so that a crash or a full disk never loses an acknowledged line.
#pragma once

#include <string_view>

#include "common/base/os/platform.h"

namespace om {

// Appends `lines`, each ending in a newline, creating the file and its folder if necessary. They are on disk
// on return. On failure the file is truncated to its previous size.
//
// An unterminated last line is repaired first. If it is complete JSON or has a newer format, it gets a
// newline. Otherwise a killed writer left it, and it is moved to "<file>.torn": it was never acknowledged,
// but it may still hold the user's text.
//
// The caller must hold a lock that excludes other writers.
void append_lines(const Path& path, std::string_view lines);

}  // namespace om
