// Works out what goes with the targets of a forgetting, and what it takes for the rest to stay as it is.
#pragma once

#include "common/memory/forget/targets.h"

namespace om::memory {

// `settlement` must be a dry run that has the claims of all of `turns`. It is of no use afterwards.
ForgetPlan plan_for(const Targets& targets, const ForgetRequest& request, const Store& store,
                    const index::TurnIndex& turns, CortexWriter& settlement, const extract::Rulebook& rules);

}  // namespace om::memory
