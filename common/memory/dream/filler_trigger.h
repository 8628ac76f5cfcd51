// Starts the filler, a background om-dream that embeds a backlog. See common/search/vectors/filler.h.
#pragma once

#include "common/store/files/store.h"

namespace om::memory {

// Does nothing unless the store's settings want a filler. Never waits, and ignores failures, since the next
// dream embeds the records anyway.
void start_filler(const Store& store);

}  // namespace om::memory
