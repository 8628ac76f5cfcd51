// Adding lines to a file so that a crash or a full disk costs no line that was acknowledged.
#pragma once

#include <string_view>

#include "common/base/os/platform.h"

namespace om {

// Appends `lines`, each ending in a newline, creating the file and its folder if need be. On return they
// are on disk. If it throws, the file is cut back to what it held.
//
// A last line without its newline is mended first. One that is whole JSON, or of a newer format, gets the
// newline. One that a killed writer tore is moved to "<file>.torn": it was never acknowledged, but it may be
// someone's text.
//
// The caller must hold a lock that keeps other writers off the file.
void append_lines(const Path& path, std::string_view lines);

}  // namespace om
