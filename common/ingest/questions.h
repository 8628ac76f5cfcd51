// Looks in the store for the reply that preceded a prompt, to tell whether it asked for a secret. This is
// needed when the previous turn was stored by an earlier run.
#pragma once

#include <atomic>
#include <optional>

#include "common/search/index/turn_index.h"
#include "common/store/redact/dialogue.h"

namespace om::ingest {

// Not thread-safe, except for note_change().
class StoredQuestions {
 public:
  StoredQuestions(Store store, Diagnostics& diagnostics)
      : store_(std::move(store)), diagnostics_(&diagnostics) {}

  // Returns what the previous reply asked for. Reads the store only if the prompt could be a secret.
  Asked before(const Turn& turn);
  // Call this when turns may have been added to the store.
  void note_change() { has_changed_ = true; }

 private:
  Store store_;
  Diagnostics* diagnostics_;
  std::optional<index::TurnIndex> index_;
  std::atomic<bool> has_changed_ = false;
};

}  // namespace om::ingest
