// Has new turns dreamt when someone is about to read the memories, so that nobody has to wait for cron.
//
// The dream is a process of its own, the om-dream beside this executable. So a reader links nothing that a
// dream needs, can stop waiting for a long one, and survives one that fails.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "common/base/os/process.h"
#include "common/store/config/config.h"
#include "common/store/files/store.h"

namespace om::memory {

using Patience = std::chrono::milliseconds;

// A number of seconds in the config.
Patience configured_patience(const Config& config, std::string_view key, Patience otherwise);

// For one thread. It does nothing if "dream.on_demand" is false. A dream that it has started goes on without
// it.
class Dreamer {
 public:
  Dreamer(Store store, const Config& config);

  // Whether turns wait for a dream, other than those of the conversation `apart_from`. It is quick: only the
  // index is asked.
  bool has_backlog(std::string_view apart_from = {}) const;

  // Has the backlog dreamt, and waits at most `patience` for that; much less for a store that someone else
  // keeps busy. Returns false if a dream is still due or at work. One that fails is not tried again until
  // more turns have come.
  bool catch_up(Patience patience);

  // Ends its dream, if that takes longer than `patience`. The next one does the work again.
  void stop(Patience patience);

 private:
  struct Position {
    std::uint64_t epoch = 0;
    std::uint64_t stored = 0;
    std::uint64_t dreamt = 0;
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

// Whether the store's lock of that name is free, or comes free within `patience`. Throws SystemError if the
// store cannot be written.
bool await_lock(const Store& store, std::string_view name, Patience patience);

}  // namespace om::memory
