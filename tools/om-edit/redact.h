// om-edit redact: shows where the secrets are, asks, and redacts them.
#pragma once

#include <span>

#include "tools/om-edit/commands.h"

namespace om {

void run_redact(cli::Tool& tool, const EditOptions& options, std::span<const std::string> words);

}  // namespace om
