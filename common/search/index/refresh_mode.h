// How hard to try for an index that is true of the files.
#pragma once

#include "common/search/index/bytes.h"

namespace om::index {

enum class RefreshMode {
  kAsSaved,  // Trust it.
  kCatchUp,  // Look at every file, and read what is new.
  kRebuild,  // Read everything.
};

// Calls `work(effort)`, and again with more effort for as long as it throws Unusable.
template <typename Work>
auto retry_until_usable(RefreshMode mode, Work work) {
  for (;;) {
    try {
      return work(mode);
    } catch (const Unusable&) {
      if (mode == RefreshMode::kRebuild) throw;
      mode = mode == RefreshMode::kAsSaved ? RefreshMode::kCatchUp : RefreshMode::kRebuild;
    }
  }
}

}  // namespace om::index
