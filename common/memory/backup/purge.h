// Removes forgotten and redacted text from backups.
#pragma once

#include "common/base/util/diagnostics.h"
#include "common/store/config/config.h"
#include "common/store/files/store.h"

namespace om::memory {

// Records a folder with backups, so that purge_backups() finds it. The caller must hold the lock "backup".
void note_backup_folder(const Store& store, const Path& folder);

// Checks each new backup, or all of them after a new tombstone, and rewrites those that contain forgotten or
// redacted text. A rewritten backup has no exports or working memory, and includes the tombstones, so that
// the text stays out of a store restored from it. If nothing is new, the cost is one stat() for each backup.
// Returns false if one could not be rewritten and will be tried again.
bool purge_backups(const Store& store, const Config& config, Diagnostics& diagnostics);

}  // namespace om::memory
