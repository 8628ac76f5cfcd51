// What the store holds of projects that were excluded later. It stays there, but no assistant and no model
// gets it.
#pragma once

#include <unordered_map>
#include <vector>

#include "common/search/index/table.h"
#include "common/store/project/exclusions.h"
#include "common/store/records/memory.h"

namespace om::search {

class Excluded {
 public:
  // `turns` must outlive it. Any call may throw index::Unusable.
  Excluded(Exclusions exclusions, const index::Table& turns);

  const Exclusions& exclusions() const { return exclusions_; }

  // A turn of such a project, or a later one of its conversation, which may go on about it.
  bool has_turn(index::Doc doc) const { return !marks_.empty() && (marks_[doc] || follows_mark(doc)); }
  // A memory of such a project, or one that only such turns back, unless the user has made it their own.
  bool has(const Memory& memory) const;

 private:
  bool follows_mark(index::Doc doc) const;

  Exclusions exclusions_;
  const index::Table* turns_;
  std::vector<bool> marks_;                                    // Empty while no turn is excluded.
  std::unordered_map<std::uint32_t, index::Doc> first_marks_;  // By thread.
};

}  // namespace om::search
