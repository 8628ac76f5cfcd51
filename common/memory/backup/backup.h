// A dated archive of the store.
#pragma once

#include <optional>
#include <vector>

#include "common/base/util/time.h"
#include "common/store/files/store.h"

namespace om::memory {

struct BackupReport {
  Path written;  // Empty if none was.
  std::vector<Path> deleted;
};

// Leaves out local/, other backups, and the folders of git and sync tools. The archive gets its name once it
// is whole and on disk, and only then are those older than `keep_days` deleted; with 0, none. The newest few
// stay whatever their age, and an empty store gets no backup and costs none: that is when they are needed.
//
// With `unless_since` it does nothing if the folder has a backup from then or later.
BackupReport back_up(const Store& store, const Path& folder, double keep_days,
                     std::optional<Time> unless_since = {});

}  // namespace om::memory
