// The settings that om-mcp needs in an assistant: which tools may run without asking, and which environment
// variables are passed on to it.
#pragma once

#include <string>
#include <string_view>

#include "common/setup/install/command.h"
#include "common/store/config/config.h"

namespace om::init {

constexpr std::string_view kApproval = "approval of the tools that only read";

// The names of the MCP tools that change nothing.
setup::Words read_only_tools();

// Rules that allow those tools of `server`. Qwen Code reads the same rules as Claude Code.
setup::Words claude_approvals(std::string server);
std::string gemini_policy(const std::string& server);

// Whether `text` still starts with the comment that gemini_policy() puts there.
bool is_our_policy(std::string_view text);

// The name of the variable that holds the key of the embeddings server, if there is such a server.
setup::Words key_variables(const Config& config);
// The names of all variables that om-mcp needs, including that one.
setup::Words needed_variables(const Config& config);

}  // namespace om::init
