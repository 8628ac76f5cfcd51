// Cleans up what sync tools leave in the store. See onememory-sync(7).
#pragma once

#include "common/store/files/store.h"

namespace om::memory {

// Merges Syncthing's conflict copies of this device's files back into those files, because Syncthing keeps
// only ten copies of each. Copies of other devices' files are left for those devices, and are read like any
// other file meanwhile. Also recovers lines from files that Syncthing replaced during a write: see
// sync_links().
void merge_conflict_copies(const WriteAccess& access);

// Removes group and world permissions, which git and many copy tools add. Errors are ignored.
void restrict_permissions(const WriteAccess& access);

}  // namespace om::memory
