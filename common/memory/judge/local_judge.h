// Runs the local judge on the turns that om-dream has processed, newest first, using all cores.
//
// It blocks no other writer while the model runs, and saves after every few hundred turns.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "common/base/util/diagnostics.h"
#include "common/memory/cortex/dreamlog.h"
#include "common/store/config/config.h"

namespace om::judge {

struct LocalRun {
  std::vector<memory::Change> changes;
  std::uint64_t turns_read = 0;
  std::uint64_t pending = 0;
};

// Calls `should_continue` before each batch with the results so far. Returns nothing if another process is
// already running a judge. Throws Error if the model is missing or damaged.
std::optional<LocalRun> run_local_judge(const Store& store, const Config& config,
                                        const std::function<bool(const LocalRun&)>& should_continue,
                                        Diagnostics& diagnostics);

}  // namespace om::judge
