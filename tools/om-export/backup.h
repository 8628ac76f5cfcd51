// A dated archive of the store.
#pragma once

#include <vector>

#include "common/store/store.h"

namespace om {

struct BackupReport {
  Path written;  // Empty if the store is.
  std::vector<Path> deleted;
};

// Leaves out local/, other backups, and the folders of git and sync tools. The archive gets its name once it
// is whole and on disk, and only then are those older than `keep_days` deleted; with 0, none. An empty store
// gets no backup and costs none, since that is when they are needed.
BackupReport back_up(const Store& store, const Path& folder, double keep_days);

}  // namespace om
