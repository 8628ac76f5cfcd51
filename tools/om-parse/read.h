// Reads one file: unpacks it, recognises its format by its content, and calls that source's reader.
#pragma once

#include "tools/om-parse/reading.h"

namespace om::parse {

// Delivers the records that are new since `before`, a report for each problem, and finally the checkpoint.
// Throws only Stopped.
void read_found(const Run& run, const Found& file, FileState before, const Deliver& deliver);

}  // namespace om::parse
