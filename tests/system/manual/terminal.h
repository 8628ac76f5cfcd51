// Runs a shell script on a pseudo-terminal, where the tools print what a reader of the manual would see.
#pragma once

#include <string>

#include "tests/support/sandbox.h"

namespace om::test {

// Runs `script` in bash, in the sandbox's home folder and environment, and stops at the first command that
// fails. The result's `out` has all that the 80-column terminal showed. Requests to confirm a change are
// answered with yes, and other questions, such as an offer to download a model, with no.
Result run_on_terminal(const Sandbox& sandbox, const std::string& script);

}  // namespace om::test
