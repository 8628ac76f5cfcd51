// Estimates the cost of having a model read the pending turns.
#pragma once

#include <cstdint>

#include "common/base/util/diagnostics.h"
#include "common/memory/llm/judge_log.h"
#include "common/memory/llm/settings.h"

namespace om::llm {

struct Estimate {
  std::uint64_t turns = 0;
  Usage usage;
  std::uint64_t tokens_left_today = 0;
  double price = 0;
};

// Sends nothing and writes nothing. For a long backlog, it measures the first requests and extrapolates.
Estimate estimate(const Settings& settings, const Store& store, const Config& config,
                  Diagnostics& diagnostics);

}  // namespace om::llm
