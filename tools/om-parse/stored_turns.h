// Decides whether a record that only corrects the store is worth printing.
#pragma once

#include <optional>

#include "common/search/index/turn_index.h"
#include "tools/om-parse/batch.h"

namespace om::parse {

// Opens the index of turns on first use, and never writes to it. If the store has turns but no usable index,
// both questions are answered with true, and om-score drops what it does not need.
class StoredTurns {
 public:
  StoredTurns(Store store, Diagnostics& diagnostics) : store_(std::move(store)), diagnostics_(diagnostics) {}

  // Whether searches show a version of the turn.
  bool shows(const Item& item);
  // Whether searches show the turn, but do not yet know it by its last alias.
  bool lacks_alias_of(const Item& item);

 private:
  template <typename Question>
  bool ask(Question question);

  Store store_;
  Diagnostics& diagnostics_;
  std::optional<index::TurnIndex> index_;
};

}  // namespace om::parse
