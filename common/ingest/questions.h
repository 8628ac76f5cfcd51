// What the assistant had asked for when a prompt was typed, though that turn came in another run.
#pragma once

#include <atomic>
#include <optional>

#include "common/search/index/turn_index.h"
#include "common/store/redact/dialogue.h"

namespace om::ingest {

// For one thread, except for note_change().
class StoredQuestions {
 public:
  StoredQuestions(Store store, Diagnostics& diagnostics)
      : store_(std::move(store)), diagnostics_(&diagnostics) {}

  // Reads the store only if the prompt could be an answer.
  Asked before(const Turn& turn);
  // The store may have more turns than when it was last read.
  void note_change() { has_changed_ = true; }

 private:
  Store store_;
  Diagnostics* diagnostics_;
  std::optional<index::TurnIndex> index_;
  std::atomic<bool> has_changed_ = false;
};

}  // namespace om::ingest
