// Cuts turns into passages, and chooses the texts that are embedded for each turn and memory.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/search/index/excluded_records.h"
#include "common/search/index/memory_index.h"
#include "common/search/index/turn_index.h"

namespace om::vectors {

// A few sentences of a turn. A model loses a detail in a long text, so a turn is matched by its best passage.
struct Passage {
  std::string_view text;
  bool in_reply = false;
};

// Returns the passages of the prompt and then those of the reply, as views of `turn`.
std::vector<Passage> passages_of(const Turn& turn);

// Returns the positions of the passages that get a vector: all `count` of them, except in a huge turn, where
// they are evenly spread.
std::vector<std::size_t> embedded_among(std::size_t count);

// A view of either the turns or the memories of a store. The index and `excluded` must outlive it. Any call
// may throw index::Unusable.
class Documents {
 public:
  Documents(const index::TurnIndex& turns, const search::Excluded& excluded)
      : turns_(&turns), excluded_(&excluded) {}
  Documents(const index::MemoryIndex& memories, const search::Excluded& excluded)
      : memories_(&memories), excluded_(&excluded) {}

  bool are_turns() const { return turns_ != nullptr; }
  // The name of the table's folder.
  std::string_view name() const { return are_turns() ? "turns" : "memories"; }
  const index::Table& table() const { return are_turns() ? turns_->table() : memories_->table(); }

  // Returns the texts to embed. Each gets a vector. Returns none for a hidden or excluded document.
  std::vector<std::string> passages(index::Doc doc) const;

  // A hash that changes if the documents before `end` or the excluded projects change. The table's epoch is
  // not enough, because a power cut can revert a table to an earlier state without changing its epoch.
  std::uint64_t stamp(index::Doc end) const;

  // Returns the previous turn of the same conversation, if it is stored nearby.
  std::optional<index::Doc> turn_before(index::Doc doc) const;
  // Returns the question that ended the previous turn, if `turn` has a short prompt. An answer such as "Yes,
  // the second one" needs it.
  std::string question_answered_by(const Turn& turn, index::Doc doc) const;

 private:
  const index::TurnIndex* turns_ = nullptr;
  const index::MemoryIndex* memories_ = nullptr;
  const search::Excluded* excluded_;
};

}  // namespace om::vectors
