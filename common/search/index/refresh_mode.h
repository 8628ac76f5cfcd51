// Whether to trust, update or rebuild an index when it is opened.
#pragma once

#include "common/search/index/bytes.h"

namespace om::index {

enum class RefreshMode {
  kAsSaved,  // Use the saved index without checking the files.
  kCatchUp,  // Check every file, and index what is new.
  kRebuild,  // Discard the index and read every file again.
};

// Returns `work(mode)`. If that throws Unusable, calls it again with the next mode, up to kRebuild.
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
