// Runs independent pieces of work on several threads.
#pragma once

#include <cstddef>
#include <functional>

namespace om {

// The number of cores that this process may run on, at least 1.
std::size_t available_cores();

// Returns how many threads to use for `items`, given that a thread is worth starting only for at least
// `per_thread` items. The result is at least 1.
std::size_t threads_for(std::size_t items, std::size_t per_thread);

// Calls `work(thread, item)` once for each item in [0, items), in any order. The calling thread is thread 0.
// If a call throws, no new items are started and the exception is rethrown here.
void in_parallel(std::size_t items, std::size_t threads,
                 const std::function<void(std::size_t thread, std::size_t item)>& work);

}  // namespace om
