// Takes what tombstones cover off the disk.
#pragma once

#include <vector>

#include "common/base/util/error.h"
#include "common/store/files/tombstones.h"

namespace om::memory {

// First tidies up after a sync, and redacts as the tombstones order: see arrivals.h and scrub.h.
//
// Removes forgotten lines, and quotes of them, from any device's turns and journal and from the spool. After
// a new tombstone it also deletes what was derived from them: the index, working memory and the memories'
// files. The dream that follows derives the rest again, and the caller must hold its lock. If `own` is the
// only new tombstone, the indexes of words stay, and the dream must erase from them what is gone.
//
// What is done is noted last, in local/swept.json, so a sweep that was killed is done again. With nothing new
// it costs one stat() a file.
//
// Returns the files with records of a newer format, which stay as they are.
std::vector<Problem> sweep(const WriteAccess& access, const LocalTombstone* own = nullptr);

// Whether there is a tombstone that no sweep has seen through.
bool is_sweep_due(const Store& store);

}  // namespace om::memory
