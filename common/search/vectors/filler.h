// Embeds all the records that wait, however long that takes. It works a few seconds at a time, and between
// those it reads the settings and the index again, so new records come first and a change takes effect soon.
#pragma once

#include "common/search/vectors/vector_writer.h"

namespace om::vectors {

// The name of the lock that the background process holds for as long as it lives.
constexpr const char* kFillerLock = "filler";

// Lets the person's other programs go first, for the rest of this process's life.
void lower_priority();

// Returns when every record that was stored before the call has its vectors, or embeddings are off. May call
// a server or download a missing model. `progress` may be empty. Throws Error.
void embed_all(const Store& store, Diagnostics& diagnostics,
               const std::function<void(std::uint64_t waiting)>& progress);

// The work of the background process that start_filler() starts. It lowers this process's priority, uses no
// network, and gives way to any other writer of vectors. It ends when no record waits, the store is deleted,
// or the settings no longer want it, and does nothing if another one is running. Throws Error.
void run_filler(const Store& store, Diagnostics& diagnostics);

}  // namespace om::vectors
