// om-parse --hook: what comes before the reading of an agent's transcript.
#pragma once

#include <optional>

#include "common/cli/hook.h"
#include "common/cli/tool.h"

namespace om::parse {

// Reads the event on stdin, and returns it if its transcript is to be read. The process then has some seconds
// to start printing.
//
// The om-score that follows would make the agent wait for a busy store, and fail it on a broken one. So
// unless that can take turns now, there is nothing to read; the transcript keeps them for the next run.
std::optional<cli::HookEvent> event_to_store(cli::Tool& tool);

}  // namespace om::parse
