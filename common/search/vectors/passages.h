// What a vector is made from.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/search/index/excluded_records.h"
#include "common/search/index/memory_index.h"
#include "common/search/index/turn_index.h"

namespace om::vectors {

// The turns or the memories of a store, whose index, and `excluded`, must outlive it. Any call may throw
// index::Unusable.
class Documents {
 public:
  Documents(const index::TurnIndex& turns, const search::Excluded& excluded)
      : turns_(&turns), excluded_(&excluded) {}
  Documents(const index::MemoryIndex& memories, const search::Excluded& excluded)
      : memories_(&memories), excluded_(&excluded) {}

  bool are_turns() const { return turns_ != nullptr; }
  // Of their table's folder.
  std::string_view name() const { return are_turns() ? "turns" : "memories"; }
  const index::Table& table() const { return are_turns() ? turns_->table() : memories_->table(); }

  // Each is embedded alone, and they count alike: a long reply must not drown what the user said. None for a
  // document that is hidden or excluded.
  std::vector<std::string> passages(index::Doc doc) const;

  // Changes if the documents before `end` are no longer those that they were, or other projects are excluded.
  // A table gets another epoch when it is rebuilt, but a power cut can also take it back in time.
  std::uint64_t stamp(index::Doc end) const;

 private:
  std::string question_before(index::Doc doc) const;

  const index::TurnIndex* turns_ = nullptr;
  const index::MemoryIndex* memories_ = nullptr;
  const search::Excluded* excluded_;
};

}  // namespace om::vectors
