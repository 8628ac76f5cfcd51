// The state of a home folder that must be the same however often the work on it was interrupted.
#pragma once

#include <set>
#include <string>

#include "common/base/util/time.h"
#include "tests/support/sandbox.h"

namespace om::test {

// Each entry is "name mode: contents", for a file or for one of its records.
using Snapshot = std::multiset<std::string>;

// Takes a snapshot of all files and of om-grep's listing, leaving out caches, logs and .torn files. The
// device id and all times from the day of `began` on are masked. The journal and the dreamlog are treated as
// sets, but a turn that is stored twice appears twice.
Snapshot snapshot_of(const Sandbox& box, Time began);

// Returns a line for each entry that is in only one of the snapshots.
std::string differences(const Snapshot& expected, const Snapshot& found);

}  // namespace om::test
