// Implements the Model Context Protocol, independent of the transport.
//
// Revisions up to 2025-11-25 start with a handshake. From 2026-07-28 on there is none, and each request names
// its revision. The Dispatcher keeps no state about clients, so one instance can serve any number of clients
// of both kinds.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/json/document.h"
#include "common/mcp/session.h"

namespace om::mcp {

struct ServerInfo {
  std::string name;
  std::string version;
};

// The Streamable HTTP headers that must match the body. Any "=?base64?...?=" encoding must already be
// decoded.
struct HttpHeaders {
  std::optional<std::string> version;  // MCP-Protocol-Version
  std::optional<std::string> method;   // Mcp-Method
  std::optional<std::string> name;     // Mcp-Name
};

struct Reply {
  // Each is one line of JSON. Over HTTP, send none as an empty body, one as application/json, and several as
  // a text/event-stream that then closes.
  std::vector<std::string> messages;
  int http_status = 200;
};

// Not thread-safe.
class Dispatcher {
 public:
  Dispatcher(Session& session, ServerInfo info) : session_(session), info_(std::move(info)) {}

  // Handles one JSON-RPC message or batch. `headers` is null on stdio. Invalid messages get an error reply
  // and never cause an exception.
  Reply handle(std::string_view message, const HttpHeaders* headers = nullptr);

  // Returns the reply to a message that was too large to read.
  static Reply too_large();

 private:
  struct Request;

  Reply handle_one(json::Value message, const HttpHeaders* headers);
  Reply answer(const Request& request);
  void write_result(const Request& request, json::Writer& out);
  void call_tool(json::Value params, json::Writer& out);
  void read_resource(const Request& request, json::Writer& out);
  void write_identity(json::Writer& out) const;

  Session& session_;
  ServerInfo info_;
  json::Document document_;
};

}  // namespace om::mcp
