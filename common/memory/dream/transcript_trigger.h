// Stores the latest turns of agents that were cut off before their hook could, so that a hand-off does not
// have to wait for the schedule. Like DreamTrigger, it runs the tools next to this executable.
#pragma once

#include "common/memory/dream/dream_trigger.h"

namespace om::memory {

// Runs `om-parse --recent | om-score`, and waits up to `wait_limit` for it. Does nothing if "parse.on_demand"
// is false, or if the store is missing, read-only or busy. Nor does it if the caller was given a profile, as
// `chosen_profile` or in the environment: its own turns would be stored in the wrong one.
void store_recent_transcripts(const Store& store, const Config& config, std::string_view chosen_profile,
                              WaitLimit wait_limit);

}  // namespace om::memory
