// Identifies stored records of projects that the user excluded afterwards. These records stay in the store,
// but are never given to an assistant or a model.
#pragma once

#include <unordered_map>
#include <vector>

#include "common/search/index/table.h"
#include "common/store/project/exclusions.h"
#include "common/store/records/memory.h"

namespace om::search {

class Excluded {
 public:
  // `turns` must outlive this object. Any call may throw index::Unusable.
  Excluded(Exclusions exclusions, const index::Table& turns);

  const Exclusions& exclusions() const { return exclusions_; }

  // Whether the turn belongs to an excluded project, or comes after such a turn in the same conversation and
  // so may be about that project too.
  bool has_turn(index::Doc doc) const {
    return !excluded_.empty() && (excluded_[doc] || follows_excluded(doc));
  }
  // Whether the memory belongs to an excluded project, or all its evidence is in excluded turns. The evidence
  // is not checked for a memory that the user wrote or pinned.
  bool has(const Memory& memory) const;

 private:
  bool follows_excluded(index::Doc doc) const;

  Exclusions exclusions_;
  const index::Table* turns_;
  std::vector<bool> excluded_;  // Indexed by document. Empty if no turn is excluded.
  std::unordered_map<std::uint32_t, index::Doc> first_excluded_;  // Keyed by DocStats::thread.
};

}  // namespace om::search
