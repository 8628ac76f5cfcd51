// Checks each request with the guard, and routes it to the page, the REST API or MCP.
#pragma once

#include <mutex>

#include "common/cli/tool.h"
#include "common/mcp/dispatcher.h"
#include "common/setup/install/installation.h"
#include "tools/om-serve/api/request_context.h"
#include "tools/om-serve/guard.h"
#include "tools/om-serve/http/server.h"

namespace om::serve {

// Reads, writes, the review list, deep searches, contexts and MCP each have their own lane, which handles one
// request at a time. Lanes do not block each other, so a search is answered while a write waits for the
// store.
class Service : public Handler {
 public:
  // `tool` must outlive the service.
  Service(cli::Tool& tool, const std::string& profile, setup::Installation installation, Guard guard);

  std::optional<Response> screen(const Request& head) override;
  Response answer(const Request& request) override;

 private:
  struct Lane {
    Lane(cli::Tool& tool, const std::string& profile) : context(tool, profile) {}

    std::mutex mutex;
    RequestContext context;
  };

  Response route(const Request& request);
  Lane& lane_for(const Request& request);

  Diagnostics& diagnostics_;
  setup::Installation installation_;
  Guard guard_;
  json::Document openapi_;
  Lane reading_;
  Lane writing_;
  Lane reviewing_;
  Lane searching_;
  Lane briefing_;
  Lane assisting_;
  mcp::Dispatcher dispatcher_;
};

}  // namespace om::serve
