// A dream: from the turns and the journal to cortex/, working-memory/ and dreamlog/.
#pragma once

#include <cstdint>
#include <vector>

#include "common/base/util/diagnostics.h"
#include "common/memory/cortex/dreamlog.h"
#include "common/store/config/config.h"

namespace om::memory {

struct DreamOptions {
  bool dry_run = false;  // Writes nothing at all.
  bool rebuild = false;  // Trusts no cache.
  const LocalTombstone* forgetting = nullptr;
};

struct DreamReport {
  std::uint64_t turns = 0;
  std::vector<Change> changes;
};

// Applies the tombstones first. Waits for any other dream. Other writers wait only while it does that, while
// it catches the index up and while it writes memories.
DreamReport dream(const Store& store, const Config& config, DreamOptions options, Diagnostics& diagnostics);

}  // namespace om::memory
