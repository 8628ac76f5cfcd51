#include "common/base/util/parallel.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace om {

std::size_t available_cores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (::sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    return static_cast<std::size_t>(CPU_COUNT(&allowed));
#endif
  return std::max(std::thread::hardware_concurrency(), 1U);
}

std::size_t threads_for(std::size_t items, std::size_t per_thread) {
  // Background work should not occupy every core of a large machine.
  constexpr std::size_t kMost = 6;
  if (items < 2 * per_thread) return 1;
  return std::min({available_cores(), items / per_thread, kMost});
}

void in_parallel(std::size_t items, std::size_t threads,
                 const std::function<void(std::size_t, std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto take_items = [&](std::size_t thread) {
    try {
      for (std::size_t item = next++; item < items; item = next++) work(thread, item);
    } catch (...) {
      next = items;
      throw;
    }
  };
  // A future's destructor joins its thread. If no thread can be started, the deferred task runs in get() and
  // finds no items left.
  std::vector<std::future<void>> others;
  for (std::size_t thread = 1; thread < threads; ++thread)
    others.push_back(std::async(std::launch::async | std::launch::deferred, take_items, thread));
  take_items(0);
  for (std::future<void>& other : others) other.get();
}

}  // namespace om
