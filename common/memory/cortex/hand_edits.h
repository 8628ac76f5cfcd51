// Detects changes that the user made to cortex/ by hand, so that they can be journalled before any file is
// rewritten.
//
// An edited file no longer matches its checksum. A deleted file is still listed in the manifest,
// local/cortex.roll, which names the files that existed after the last write. A missing folder does not count
// as an edit, and is rebuilt.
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
  std::vector<Revision> revisions;          // Already redacted.
  bool held_secrets = false;                // An edit contained a secret, which is now in the memory index.
  std::vector<std::string> unlisted_files;  // Files that are not in the manifest, or must be rewritten.
  bool must_check_all = false;  // A folder or the manifest is missing, so every memory must be checked.
  bool manifest_is_stale = false;
};

// `memories` must be up to date with `listing`.
HandEdits find_hand_edits(const Store& store, const CortexListing& listing,
                          const index::MemoryIndex& memories, Time time, Diagnostics& diagnostics);

// Whether the text of a manifest matches its checksum.
bool is_valid_manifest(std::string_view manifest);
// The listed files must already be synced. Otherwise a power cut would look like a deletion.
void save_manifest(const WriteAccess& access, const CortexListing& listing);
// Call this before deleting memory files, so that they do not appear to have been deleted by hand.
void remove_from_manifest(const WriteAccess& access, const std::vector<std::string>& names);
// Call this before rebuilding a folder, so that files still missing after an interruption do not appear to
// have been deleted by hand.
void delete_manifest(const WriteAccess& access);

}  // namespace om::memory
