// Reads one file: unpacks it, tells its format by its content, and has that format's source read it.
#pragma once

#include "tools/om-parse/reading.h"

namespace om::parse {

// Delivers the records that `before` does not cover, any trouble as reports, and last of all the checkpoint.
// Throws only Stopped, or for want of memory.
void read_found(const Run& run, const Found& file, Bookmark before, const Deliver& deliver);

}  // namespace om::parse
