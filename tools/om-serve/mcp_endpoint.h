// MCP's Streamable HTTP transport, without sessions or long-lived streams, which every revision makes
// optional.
#pragma once

#include "common/mcp/dispatcher.h"
#include "tools/om-serve/http/message.h"

namespace om::serve {

// Throws Refusal unless the request is a POST of JSON.
Response answer_mcp(mcp::Dispatcher& dispatcher, const Request& request);

}  // namespace om::serve
