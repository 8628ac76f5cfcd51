// Generates shell completion scripts for a tool's flags, commands and known values.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "common/cli/usage.h"

namespace om::cli {

constexpr std::array<std::string_view, 3> kShells{"bash", "zsh", "fish"};

// The script does not run the tool, so completing never reads the store. Throws Error if `shell` is not in
// kShells.
std::string completion_script(std::string_view shell, const About& about, const std::vector<Flag>& flags);

}  // namespace om::cli
