// How a memory's text and other fields came to be what they are.
#pragma once

#include <string>
#include <vector>

#include "common/memory/cortex/claim_index.h"

namespace om::memory {

// Reads the claim index, and never writes. Not thread-safe.
class Timelines {
 public:
  // `diagnostics` must outlive this object.
  Timelines(Store store, Diagnostics& diagnostics);

  // Returns the changes to the memory, oldest first. The first has the wording, category and project that it
  // began with, and each later one has the fields that it changed. Undone edits are left out.
  std::vector<Edit> of(const std::string& id);

 private:
  Store store_;
  Diagnostics& diagnostics_;
  extract::Rulebook rules_;
  std::optional<ClaimIndex> claims_;
};

}  // namespace om::memory
