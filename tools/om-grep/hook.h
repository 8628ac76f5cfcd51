// om-grep --hook: gives an agent memories at the start of a session and with each prompt.
#pragma once

#include "common/cli/tool.h"
#include "tools/om-grep/options.h"

namespace om {

// Reads the event on stdin and prints one JSON object, even when it throws or runs out of time.
void answer_hook(cli::Tool& tool, const GrepOptions& options);

}  // namespace om
