// How hard to try for an index that is true of the files.
#pragma once

#include "common/search/index/bytes.h"

namespace om::index {

enum class Effort {
  kAsSaved,  // Trust it.
  kCatchUp,  // Look at every file, and read what is new.
  kRebuild,  // Read everything.
};

// Calls `work(effort)`, and again with more effort for as long as it throws Unusable.
template <typename Work>
auto with_rising_effort(Effort effort, Work work) {
  for (;;) {
    try {
      return work(effort);
    } catch (const Unusable&) {
      if (effort == Effort::kRebuild) throw;
      effort = effort == Effort::kAsSaved ? Effort::kCatchUp : Effort::kRebuild;
    }
  }
}

}  // namespace om::index
