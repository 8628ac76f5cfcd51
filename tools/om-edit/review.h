// om-edit review: shows the suggestions one by one, and saves each answer at once.
#pragma once

#include <span>

#include "tools/om-edit/commands.h"

namespace om {

void run_review(cli::Tool& tool, const EditOptions& options, std::span<const std::string> words);

}  // namespace om
