// Starts a dream when memories are about to be read and there are new turns, so that the reader does not
// depend on the schedule.
//
// It runs the om-dream next to this executable as a separate process. The reader therefore links none of that
// code, can stop waiting for a long dream, and is not affected by one that fails.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "common/base/os/process.h"
#include "common/store/config/config.h"
#include "common/store/files/store.h"

namespace om::memory {

using WaitLimit = std::chrono::milliseconds;

// Reads a setting that is a number of seconds.
WaitLimit configured_wait_limit(const Config& config, std::string_view key, WaitLimit otherwise);

// Not thread-safe. Starts nothing if "dream.on_demand" is false. A running dream continues after this object
// is destroyed.
class DreamTrigger {
 public:
  DreamTrigger(Store store, const Config& config);

  // Whether there are unprocessed turns outside the conversation `apart_from`. Reads only the index.
  bool has_backlog(std::string_view apart_from = {}) const;

  // Starts a dream if there are unprocessed turns, and waits for it up to `wait_limit`, or a third of that if
  // another process keeps the store busy. Returns false if a dream is still needed or running. A failed dream
  // is not retried until more turns arrive.
  bool catch_up(WaitLimit wait_limit);

  // Waits up to `wait_limit` for the dream and then kills it. The next dream repeats its work.
  void stop(WaitLimit wait_limit);

 private:
  struct Position {
    std::uint64_t epoch = 0;
    std::uint64_t stored = 0;
    std::uint64_t processed = 0;
    bool operator==(const Position&) const = default;
  };

  Position position() const;
  void start();
  bool has_ended();

  Store store_;
  bool enabled_;
  std::optional<process::Child> dream_;
  std::optional<Position> tried_;
};

// Whether the named lock is free, or becomes free within `wait_limit`. Throws SystemError if the store is not
// writable.
bool await_lock(const Store& store, std::string_view name, WaitLimit wait_limit);

}  // namespace om::memory
