#include "common/search/vectors/filler.h"

#include <sys/resource.h>

#include <algorithm>
#include <thread>

#include "common/base/os/files.h"

namespace om::vectors {
namespace {

constexpr std::chrono::seconds kRound{4};
// Long enough for a writer that waits for the lock to take it.
constexpr std::chrono::milliseconds kBetweenRounds{50};
// Not the lowest priority, because the filler holds the store's lock for the moment in which it saves.
constexpr int kNiceness = 10;

// A filler that is about to end may have missed the newest records, so its successor tries for a while.
std::optional<Lock> become_the_filler(const Store& store) {
  for (int tries = 0; tries < 10 && stamp_of(store.local()); ++tries) {
    if (auto lock = Lock::try_acquire(store.lock_file(kFillerLock))) return lock;
    std::this_thread::sleep_for(kBetweenRounds);
  }
  return std::nullopt;
}

}  // namespace

void lower_priority() { ::setpriority(PRIO_PROCESS, 0, std::max(::getpriority(PRIO_PROCESS, 0), kNiceness)); }

void embed_all(const Store& store, Diagnostics& diagnostics,
               const std::function<void(std::uint64_t waiting)>& progress) {
  for (FillResult result = FillResult::kBusy; leaves_work(result);) {
    const Config config(store.config());
    const auto choice = embedding::configured_choice(config);
    if (!choice || !stamp_of(store.local())) return;
    result = VectorWriter(store, config, *choice, diagnostics)
                 .fill({.time = kRound, .may_use_network = true, .waits = true, .progress = progress});
  }
}

void run_filler(const Store& store, Diagnostics& diagnostics) {
  lower_priority();
  const std::optional<Lock> lock = become_the_filler(store);
  while (lock && stamp_of(store.lock_file(kFillerLock))) {
    const Config config(store.config());
    if (!embedding::fills_in_background(config)) return;
    VectorWriter writer(store, config, *embedding::configured_choice(config), diagnostics);
    const FillResult result = writer.fill({.time = kRound});
    if (result == FillResult::kIdle) return;
    std::this_thread::sleep_for(result == FillResult::kBusy ? 10 * kBetweenRounds : kBetweenRounds);
  }
}

}  // namespace om::vectors
