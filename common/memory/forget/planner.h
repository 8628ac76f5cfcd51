// Builds a ForgetPlan: decides what is deleted along with the targets, and how to keep everything else
// unchanged.
#pragma once

#include "common/memory/forget/targets.h"

namespace om::memory {

// `writer` must be a dry run that has the claims of all `turns`. Planning modifies it, so it cannot be used
// afterwards.
ForgetPlan plan_for(const Targets& targets, const ForgetRequest& request, const Store& store,
                    const index::TurnIndex& turns, CortexWriter& writer, const extract::Rulebook& rules);

}  // namespace om::memory
