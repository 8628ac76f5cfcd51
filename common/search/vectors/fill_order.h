// The order in which turns get their vectors. Documents are numbered as they arrive, and an import brings
// old and new chats in any order, so the order is by their times.
#pragma once

#include <vector>

#include "common/search/vectors/vector_table.h"

namespace om::vectors {

// Cuts `gaps` into ranges, and returns those with the newest turns first. Each is to be filled from its end.
std::vector<Range> newest_first(const std::vector<Range>& gaps, const index::Table& turns);

}  // namespace om::vectors
