// Appends turns to hippocampus/, skipping those that are already stored.
#pragma once

#include <span>
#include <vector>

#include "common/base/util/diagnostics.h"
#include "common/search/index/turn_index.h"

namespace om::ingest {

// Reuse one object for all batches: it keeps the index open until another process writes.
class TurnWriter {
 public:
  explicit TurnWriter(Diagnostics& diagnostics) : diagnostics_(&diagnostics) {}

  // On return every turn is on disk, in this version or a fuller one, and the next search finds it. A turn
  // with no time or a future time gets the time of its stored version, or else the current time. Returns the
  // indexes of the turns whose id is already stored with a different user text; these turns are stored too.
  std::vector<std::size_t> write(const WriteAccess& access, std::span<Turn> turns);

 private:
  std::vector<std::size_t> append(const WriteAccess& access, std::span<Turn> turns);
  Time next_time();

  Diagnostics* diagnostics_;
  std::optional<index::TurnIndex> index_;
  Time last_time_;
};

}  // namespace om::ingest
