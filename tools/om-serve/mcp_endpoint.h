// MCP's Streamable HTTP transport. It issues no session and holds no stream open, which every revision
// allows.
#pragma once

#include "common/mcp/dispatcher.h"
#include "tools/om-serve/http/message.h"

namespace om::serve {

// Throws Refusal for what is not a POST of JSON.
Response answer_mcp(mcp::Dispatcher& dispatcher, const Request& request);

}  // namespace om::serve
