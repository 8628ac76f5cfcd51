// om-grep --hook: prints the memories for an agent at the start of a session and with each prompt.
#pragma once

#include "common/cli/tool.h"
#include "tools/om-grep/options.h"

namespace om {

// Reads the event from stdin and prints one JSON object, even after an error or a timeout.
void answer_hook(cli::Tool& tool, const GrepOptions& options);

}  // namespace om
