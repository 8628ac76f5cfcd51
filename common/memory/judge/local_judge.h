// Has the local model judge the turns that the rules have dreamt, newest first, on all cores.
//
// It holds no lock that others wait for while the model works, and saves after each few hundred turns.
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

// `goes_on` is asked before each batch, with what is done so far. Gives nothing if another process is at it
// already. Throws Error if the model is not installed, or is damaged.
std::optional<LocalRun> run_local_judge(const Store& store, const Config& config,
                                        const std::function<bool(const LocalRun&)>& goes_on,
                                        Diagnostics& diagnostics);

}  // namespace om::judge
