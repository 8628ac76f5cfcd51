// om-parse --recent: reads only what an agent that was cut off may have left unstored.
#pragma once

#include <functional>
#include <vector>

#include "common/store/files/store.h"
#include "tools/om-parse/walk.h"

namespace om::parse {

// Returns a test for the files that changed in the last week, of the agents that the store is fed from: those
// that have run a hook, or have a file with a checkpoint.
std::function<bool(const Found&)> recent_file_test(const Store& store, const std::vector<Found>& files,
                                                   const std::function<bool(const Found&)>& has_checkpoint);

}  // namespace om::parse
