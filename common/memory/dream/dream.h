// Runs a dream, which updates cortex/, working-memory/ and dreamlog/ from the turns and the journal.
#pragma once

#include <cstdint>
#include <vector>

#include "common/base/util/diagnostics.h"
#include "common/extract/rules/rulebook.h"
#include "common/memory/cortex/dreamlog.h"
#include "common/store/config/config.h"

namespace om::memory {

struct DreamOptions {
  bool dry_run = false;  // Writes nothing at all.
  bool rebuild = false;  // Ignores all caches.
  const LocalTombstone* forgetting = nullptr;
};

struct DreamReport {
  std::uint64_t turns = 0;
  std::vector<Change> changes;
  bool are_exports_purged = false;
};

// Applies tombstones, then processes the new turns. Waits for any other dream to end. It blocks other writers
// only while it applies tombstones, updates the index and writes memories.
DreamReport dream(const Store& store, const Config& config, DreamOptions options, Diagnostics& diagnostics);
// The same, for a caller that already has the store's rules.
DreamReport dream(const Store& store, const Config& config, const extract::Rulebook& rules,
                  DreamOptions options, Diagnostics& diagnostics);

}  // namespace om::memory
