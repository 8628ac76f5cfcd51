#include "common/memory/cortex/import.h"

#include "common/memory/cortex/cortex_writer.h"

namespace om::memory {

void import_memories(const WriteAccess& access, const ingest::Ingester& ingester,
                     std::vector<Memory>& memories, Diagnostics& diagnostics) {
  if (memories.empty()) return;
  memories = index::retry_until_usable(index::RefreshMode::kCatchUp, [&](index::RefreshMode mode) {
    CortexWriter writer(access.store(), &access, ingester.rules(), mode, diagnostics);
    const auto is_known = [&](const std::string& id) {
      return !writer.claims().about(id).empty() || writer.claims().tombstones().forgot(id);
    };
    for (Memory& memory : memories) ingester.former_ids().restore(memory, is_known);
    writer.import(memories);
    writer.finish();
    std::vector<Memory> stored;
    stored.reserve(memories.size());
    for (const Memory& memory : memories) {
      if (auto current = writer.current(memory.id)) stored.push_back(std::move(*current));
    }
    return stored;
  });
}

}  // namespace om::memory
