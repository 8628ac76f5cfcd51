// Describes changes to cortex/ and writes them to dreamlog/.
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
  std::string reason;  // Contains ids and rule names, never the user's text.
  Memory memory;       // The new state. For a removed memory, the last state with status archived.
};

// Returns nothing if the memory is unchanged.
std::optional<Change> describe_change(const std::optional<Memory>& before,
                                      const std::optional<Derived>& after);

// Appends to this device's log for today. `turns` is the number of turns read. Writes nothing if that is 0
// and there are no changes.
void write_dreamlog(const WriteAccess& access, std::uint64_t turns, std::span<const Change> changes);

}  // namespace om::memory
