// Finds what someone has done to cortex/ by hand, so that it can be journalled before any file is rewritten.
//
// An edited file shows by its seal. A deleted one shows against the roll, local/cortex.roll, which lists the
// files that were on disk when they were last written. A whole folder that is gone is no edit: it is rebuilt.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/base/util/diagnostics.h"
#include "common/memory/cortex/revision.h"
#include "common/search/index/memory_index.h"
#include "common/store/files/cortex.h"

namespace om::memory {

struct HandEdits {
  std::vector<Revision> revisions;     // Redacted.
  bool held_secrets = false;           // Which the index of memories has then read.
  std::vector<std::string> strangers;  // Files that are not on the roll.
  bool lost_track = false;             // A folder or the roll is gone, so every memory must be looked at.
  bool roll_is_stale = false;
};

// `memories` must be true of `listing`.
HandEdits find_hand_edits(const Store& store, const CortexListing& listing,
                          const index::MemoryIndex& memories, Time time, Diagnostics& diagnostics);

bool is_whole_roll(std::string_view roll);
// The files must be on disk, or a power cut would look like a deletion.
void save_roll(const WriteAccess& access, const CortexListing& listing);
// Before files are removed that no one deleted by hand.
void strike_from_roll(const WriteAccess& access, const std::vector<std::string>& names);
// Before a folder is rebuilt: if that is interrupted, the files still missing must not look deleted.
void drop_roll(const WriteAccess& access);

}  // namespace om::memory
