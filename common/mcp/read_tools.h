// The MCP tools that only read. tools.cc describes each one.
#pragma once

#include <string>

#include "common/mcp/arguments.h"
#include "common/mcp/session.h"
#include "common/search/query/search.h"

namespace om::mcp {

// The search that a call asks for. Throws Error for a profile that is not served.
search::SearchRequest request_from(const Session& session, const Arguments& arguments);

std::string get_context(Session& session, const Arguments& arguments);
std::string get_handoff(Session& session, const Arguments& arguments);
std::string search_memory(Session& session, const Arguments& arguments);
std::string list_memories(Session& session, const Arguments& arguments);
std::string get_recent_conversations(Session& session, const Arguments& arguments);
std::string get_conversation(Session& session, const Arguments& arguments);
std::string analyze_conversations(Session& session, const Arguments& arguments);
std::string suggest_next_actions(Session& session, const Arguments& arguments);

}  // namespace om::mcp
