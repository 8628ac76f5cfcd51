// Deletes from disk the records that tombstones cover.
#pragma once

#include <vector>

#include "common/base/util/error.h"
#include "common/store/files/tombstones.h"

namespace om::memory {

// First cleans up after sync tools (sync_conflicts.h) and redacts secrets (redact_store.h). Then deletes
// forgotten lines, and quotes from them, from every device's turn and journal files and from the spool.
//
// After a new tombstone it also deletes derived data: the indexes, working memory and the files of forgotten
// memories. The caller must hold the dream lock, and run a dream afterwards to derive the rest again. If
// `own` is the only new tombstone, the word indexes are kept, and that dream must erase the forgotten entries
// from them.
//
// Progress is saved last, in local/swept.json, so an interrupted run is repeated. If nothing has changed, the
// cost is one stat() for each file.
//
// Returns a warning for each file with records in a newer format, which are left unchanged.
std::vector<Problem> apply_tombstones(const WriteAccess& access, const LocalTombstone* own = nullptr);

// Whether there is a tombstone that apply_tombstones() has not finished applying.
bool has_unapplied_tombstones(const Store& store);

}  // namespace om::memory
