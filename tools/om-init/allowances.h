// What an assistant must be told before om-mcp works in it: which tools may run unasked, and which variables
// to pass on.
#pragma once

#include <string>
#include <string_view>

#include "common/setup/install/command.h"
#include "common/store/config/config.h"

namespace om::init {

// Each allows the tools of that server which only read.
setup::Words claude_approvals(std::string server);
std::string gemini_policy(const std::string& server);

// Whether gemini_policy() wrote it, and the user has not made it their own.
bool is_our_policy(std::string_view text);

// The names of the variables that hold the key of the embeddings server, if there is one.
setup::Words key_variables(const Config& config);
// Those, and the others that om-mcp would miss.
setup::Words needed_variables(const Config& config);

}  // namespace om::init
