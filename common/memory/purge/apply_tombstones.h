// Deletes from disk the records that tombstones cover.
#pragma once

#include "common/base/util/diagnostics.h"
#include "common/store/files/tombstones.h"

namespace om::memory {

struct Applied {
  bool has_updated_turn_index = false;  // If so, the saved index matches the files.
};

// First cleans up after sync tools (sync_conflicts.h) and redacts secrets (redact_store.h). Then deletes
// forgotten lines, and quotes from them, from every device's turn and journal files and from the spool.
//
// After a new tombstone it also deletes derived data: the indexes, working memory and the files of forgotten
// memories. The caller must hold the dream lock, and run a dream afterwards to derive the rest again. If
// `own` is the only new tombstone, the word indexes are kept: the forgotten turns are erased from theirs
// here, and that dream must erase the forgotten entries from the others.
//
// Progress is saved last, in local/swept.json, so an interrupted run is repeated. If nothing has changed, the
// cost is one stat() for each file.
//
// Warns of each file with records in a newer format, which are left unchanged.
Applied apply_tombstones(const WriteAccess& access, const LocalTombstone* own, Diagnostics& diagnostics);

// Whether there is a tombstone that apply_tombstones() has not finished applying.
bool has_unapplied_tombstones(const Store& store);

}  // namespace om::memory
