// Stores memories that arrive ready-made, such as another tool's export, and not by extraction from turns.
#pragma once

#include <vector>

#include "common/ingest/ingester.h"

namespace om::memory {

// Stores memories that `ingester` has prepared. On return they are on disk, and each element of `memories` is
// replaced by what the store now holds under its id. Forgotten ones are dropped, unless the user or an
// assistant gives them again without a date.
void import_memories(const WriteAccess& access, const ingest::Ingester& ingester,
                     std::vector<Memory>& memories, Diagnostics& diagnostics);

}  // namespace om::memory
