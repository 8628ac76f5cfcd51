// Puts in order what a sync tool has left in the store. See onememory-sync(7).
#pragma once

#include "common/store/files/store.h"

namespace om::memory {

// Moves the lines of Syncthing's conflict copies of this device's files into those files, since it keeps only
// ten copies of each. Other devices' copies are theirs to merge, and are read as they are until then.
// Likewise for the files that it has replaced under a writer: see store/held.h.
void merge_conflict_copies(const WriteAccess& access);

// Git gives files the modes of the umask, and so does many a copy. Best effort.
void close_to_others(const WriteAccess& access);

}  // namespace om::memory
