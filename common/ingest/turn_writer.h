// Appends turns to hippocampus/, unless they are there already.
#pragma once

#include <span>
#include <vector>

#include "common/base/util/diagnostics.h"
#include "common/search/index/turn_index.h"

namespace om::ingest {

// Keep one between batches: it stays open on the index for as long as no other process writes.
class TurnWriter {
 public:
  explicit TurnWriter(Diagnostics& diagnostics) : diagnostics_(&diagnostics) {}

  // On return every turn is on disk, in this version or a fuller one, and the next search finds it. A turn
  // without a time, or with one in the future, is given the one that it was stored with before, or else the
  // present. Returns the places of the turns whose id is already known with another user text; these are
  // stored too.
  std::vector<std::size_t> write(const WriteAccess& access, std::span<Turn> turns);

 private:
  std::vector<std::size_t> append(const WriteAccess& access, std::span<Turn> turns);
  Time next_time();

  Diagnostics* diagnostics_;
  std::optional<index::TurnIndex> index_;
  Time last_time_;
};

}  // namespace om::ingest
