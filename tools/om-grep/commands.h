// om-grep's commands: search, list, --context, --why and --related.
#pragma once

#include "common/cli/tool.h"
#include "tools/om-grep/options.h"

namespace om {

// Runs the command that the options select. Returns whether anything was found.
bool grep(cli::Tool& tool, const GrepOptions& options);

}  // namespace om
