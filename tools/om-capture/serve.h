// Sets up the proxy and runs it.
#pragma once

#include "common/cli/tool.h"
#include "tools/om-capture/settings.h"

namespace om::capture {

// Runs until a signal stops it. Throws Error if it cannot start.
void serve(cli::Tool& tool, Settings settings);

}  // namespace om::capture
