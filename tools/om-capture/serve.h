// Puts the proxy together and runs it.
#pragma once

#include "common/cli/tool.h"
#include "tools/om-capture/settings.h"

namespace om::capture {

// Until a signal asks it to stop. Throws Error if it cannot start.
void serve(cli::Tool& tool, Settings settings);

}  // namespace om::capture
