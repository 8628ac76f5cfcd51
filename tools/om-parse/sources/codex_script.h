// In Codex's code mode the model calls its tools from a script of JavaScript. This reads such calls without
// running the script.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace om::parse::codex {

// Returns the argument of each call of `function`, in order, as JSON. An argument that is computed, rather
// than written out, does not give valid JSON.
std::vector<std::string> arguments_of_calls(std::string_view script, std::string_view function);

}  // namespace om::parse::codex
