// Spreading independent pieces of work over the machine's cores.
#pragma once

#include <cstddef>
#include <functional>

namespace om {

// How many threads `items` are worth, if a thread must get `per_thread` of them to repay its start. At
// least 1.
std::size_t threads_for(std::size_t items, std::size_t per_thread);

// Calls `work(thread, item)` once for each item below `items`, in no order. The caller is thread 0 of
// `threads`. If a call throws, the others stop soon and the exception comes out here.
void in_parallel(std::size_t items, std::size_t threads,
                 const std::function<void(std::size_t thread, std::size_t item)>& work);

}  // namespace om
