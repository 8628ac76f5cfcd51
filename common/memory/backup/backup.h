// Writes a dated archive of the store, and deletes old ones.
#pragma once

#include <optional>
#include <vector>

#include "common/base/util/time.h"
#include "common/store/files/store.h"

namespace om::memory {

struct BackupReport {
  Path written;  // Empty if no backup was written.
  std::vector<Path> deleted;
};

// Archives the store, except for local/, other backups and the folders of git and sync tools. The archive
// gets its final name only when it is complete and on disk. Then backups older than `keep_days` are deleted,
// unless that is 0. The newest few are always kept. If the store is empty, nothing is written or deleted,
// since the old backups may be needed to restore it.
//
// Does nothing if the folder has a backup from `unless_since` or later.
BackupReport back_up(const Store& store, const Path& folder, double keep_days,
                     std::optional<Time> unless_since = {});

}  // namespace om::memory
