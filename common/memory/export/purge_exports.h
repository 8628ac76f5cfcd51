// Removes forgotten and archived memories from exports that were written earlier.
#pragma once

#include <span>

#include "common/base/util/diagnostics.h"
#include "common/memory/cortex/dreamlog.h"
#include "common/store/config/config.h"
#include "common/store/files/store.h"

namespace om::memory {

// After a new tombstone, rewrites every export that still exists, and deletes unregistered exports inside the
// store. Failures are reported, and retried on the next call. Returns whether there were none.
bool purge_exports(const Store& store, const Config& config, Diagnostics& diagnostics);

// Rewrites each block that contains a memory which `changes` made inactive. Assistants read blocks
// automatically, so this cannot wait for the next export.
void purge_blocks(const Store& store, const Config& config, std::span<const Change> changes,
                  Diagnostics& diagnostics);

}  // namespace om::memory
