// Takes what was forgotten or redacted out of the backups.
#pragma once

#include "common/base/util/diagnostics.h"
#include "common/store/config/config.h"
#include "common/store/files/store.h"

namespace om::memory {

// So that a purge finds the folder. The caller must hold the lock "backup".
void note_backup_folder(const Store& store, const Path& folder);

// Reads each backup that is new, or all after a new tombstone, and writes one that holds such text anew under
// its name. That one loses its exports and working memory, and gains the tombstones, so that what is restored
// from it stays clean. With nothing new it costs one stat() a backup.
void purge_backups(const Store& store, const Config& config, Diagnostics& diagnostics);

}  // namespace om::memory
