// The Model Context Protocol, revisions 2024-11-05 to 2025-11-25, apart from any transport.
#pragma once

#include <string>
#include <string_view>

#include "common/json/document.h"
#include "common/mcp/tools.h"

namespace om::mcp {

struct ServerInfo {
  std::string name;
  std::string version;
};

// For one thread.
class Dispatcher {
 public:
  Dispatcher(Session& session, ServerInfo info) : session_(session), info_(std::move(info)) {}

  // Takes one JSON-RPC message or batch, and returns the reply: one line of JSON, or "" if none is due. No
  // message makes it throw.
  std::string handle(std::string_view message);

  // The reply to a message that is over the limit, and so was not read.
  static std::string too_large();

 private:
  std::string handle_one(json::Value message);
  void write_result(std::string_view method, json::Value params, json::Writer& out);
  void initialize(json::Value params, json::Writer& out) const;
  void call_tool(json::Value params, json::Writer& out);

  Session& session_;
  ServerInfo info_;
  json::Document document_;
};

}  // namespace om::mcp
