// What om-grep does.
#pragma once

#include "common/cli/tool.h"
#include "tools/om-grep/options.h"

namespace om {

// Searches, lists, or does what else the options ask. Returns whether anything was found.
bool grep(cli::Tool& tool, const GrepOptions& options);

}  // namespace om
