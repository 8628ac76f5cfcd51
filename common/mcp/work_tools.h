// The MCP tools that recall commands and the history of a file. tools.cc describes each one.
#pragma once

#include <string>

#include "common/mcp/arguments.h"
#include "common/mcp/session.h"

namespace om::mcp {

std::string search_commands(Session& session, const Arguments& arguments);
std::string get_file_history(Session& session, const Arguments& arguments);

}  // namespace om::mcp
