// Limits how much one site may send, since its pages can forge messages.
#pragma once

#include <algorithm>
#include <chrono>
#include <utility>

#include "common/base/util/limits.h"

namespace om::browser {

// A token bucket. A message costs one token, and another for each 64 KiB.
class Allowance {
 public:
  // Returns false, and takes nothing, if there are too few tokens.
  bool take(std::size_t bytes) {
    const Clock::time_point present = Clock::now();
    const std::chrono::duration<double> passed = present - std::exchange(refilled_, present);
    tokens_ = std::min(kBurst, tokens_ + kPerSecond * passed.count());
    const double cost = 1 + static_cast<double>(bytes) / (64 * kKiB);
    if (cost > tokens_) return false;
    tokens_ -= cost;
    return true;
  }

  // After this time even the largest message is allowed.
  static constexpr std::chrono::milliseconds kRetry{1000};

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr double kBurst = 2000;
  static constexpr double kPerSecond = 200;

  double tokens_ = kBurst;
  Clock::time_point refilled_ = Clock::now();
};

}  // namespace om::browser
