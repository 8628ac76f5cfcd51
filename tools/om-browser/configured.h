// Holds something that is made from the settings. The host runs for as long as the browser does, so new
// settings must apply without a restart.
#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "common/base/os/files.h"
#include "common/base/util/diagnostics.h"
#include "common/store/config/config.h"
#include "common/store/files/store.h"

namespace om::browser {

// `Held` is constructed from a Store, a Config and the Diagnostics, which all outlive it. Not thread-safe.
template <typename Held>
class Configured {
 public:
  Configured(Store store, Diagnostics& diagnostics) : store_(std::move(store)), diagnostics_(diagnostics) {}

  // Makes it anew if config.json has changed. Throws Error if the settings are invalid.
  Held& get() {
    const std::optional<Stamp> stamp = stamp_of(store_.config());
    if (held_ && stamp == stamp_) return *held_;
    held_.reset();
    config_.emplace(store_.config());
    stamp_ = stamp;
    held_ = std::make_unique<Held>(store_, *config_, diagnostics_);
    return *held_;
  }

 private:
  Store store_;
  Diagnostics& diagnostics_;
  std::optional<Stamp> stamp_;
  std::optional<Config> config_;
  std::unique_ptr<Held> held_;
};

}  // namespace om::browser
