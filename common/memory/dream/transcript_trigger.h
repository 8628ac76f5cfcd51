// Stores the latest turns of agents that were cut off before their hook could, so that a hand-off does not
// have to wait for the schedule. Like DreamTrigger, it runs the tools next to this executable.
#pragma once

#include "common/memory/dream/dream_trigger.h"

namespace om::memory {

// Runs `om-parse --recent | om-score`, and waits up to `wait_limit` for it. Does nothing if "parse.on_demand"
// is false, or if the store is missing, read-only or busy. If the caller was given a profile, as
// `chosen_profile` or in the environment, only the transcripts that are noted for that profile are read.
void store_recent_transcripts(const Store& store, const Config& config, std::string_view chosen_profile,
                              WaitLimit wait_limit);

// Returns `flag`, or else $ONEMEMORY_PROFILE, or else "".
std::string profile_chosen_by(std::string_view flag);

// Notes in local/profiles/ that a transcript belongs to the chosen profile, if there is one. Another process
// may be the first to read it.
void note_profile(const Store& store, std::string_view transcript, std::string_view chosen_profile);
// Returns "" if there is no note.
std::string noted_profile(const Store& store, std::string_view transcript);

}  // namespace om::memory
