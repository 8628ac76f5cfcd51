// The MCP tools that write. Each returns once its change is on disk, and none deletes anything.
#pragma once

#include <string>

#include "common/mcp/arguments.h"
#include "common/mcp/session.h"

namespace om::mcp {

std::string remember(Session& session, const Arguments& arguments);
std::string add_memory(Session& session, const Arguments& arguments);
std::string update_memory(Session& session, const Arguments& arguments);
std::string delete_memory(Session& session, const Arguments& arguments);

}  // namespace om::mcp
