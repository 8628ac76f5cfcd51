// om-edit forget: shows the plan, asks, and carries it out.
#pragma once

#include <span>

#include "tools/om-edit/commands.h"

namespace om {

void run_forget(cli::Tool& tool, const EditOptions& options, std::span<const std::string> words);

}  // namespace om
