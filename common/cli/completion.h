// Scripts that teach a shell a tool's flags, commands and known values.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "common/cli/usage.h"

namespace om::cli {

constexpr std::array<std::string_view, 3> kShells{"bash", "zsh", "fish"};

// The script runs no tool, so a Tab never reads the store. Throws Error for a shell that is not of kShells.
std::string completion_script(std::string_view shell, const About& about, const std::vector<Flag>& flags);

}  // namespace om::cli
