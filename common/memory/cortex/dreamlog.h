// What changed in cortex/, and why.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "common/memory/cortex/derive.h"
#include "common/store/files/store.h"

namespace om::memory {

struct Change {
  // "added", "suggested", "strengthened", "superseded", "archived", "restored", "updated" or "removed".
  std::string_view action;
  std::string reason;  // Names ids and rules, never text.
  Memory memory;       // As it is now; if removed, as it was but archived.
};

// Nothing if there is no difference.
std::optional<Change> describe_change(const std::optional<Memory>& before,
                                      const std::optional<Derived>& after);

// Appends to today's file of this device. `turns` were read. Writes nothing if nothing happened.
void write_dreamlog(const WriteAccess& access, std::uint64_t turns, std::span<const Change> changes);

}  // namespace om::memory
