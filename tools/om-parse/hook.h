// om-parse --hook: the checks made before an agent's transcript is read.
#pragma once

#include <optional>

#include "common/cli/hook.h"
#include "common/cli/tool.h"

namespace om::parse {

// Reads the event on stdin, and returns it if the agent's new turns should be read. The process then exits
// unless it starts printing within a few seconds.
//
// Returns nothing if the store is locked, and throws Error if it is broken, because the om-score that follows
// would then delay or fail the agent. The turns stay in the transcript for the next run.
std::optional<cli::HookEvent> event_to_store(cli::Tool& tool);

}  // namespace om::parse
