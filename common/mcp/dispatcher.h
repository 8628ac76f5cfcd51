// The Model Context Protocol, apart from any transport.
//
// Revisions up to 2025-11-25 open with a handshake. From 2026-07-28 on there is none, and each request names
// its revision. Nothing here remembers a client, so each message is answered by the rules that it asks for,
// and one Dispatcher can serve any number of clients of both eras.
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

// The headers of Streamable HTTP that must agree with the body, each with any "=?base64?...?=" undone.
struct HttpHeaders {
  std::optional<std::string> version;  // MCP-Protocol-Version
  std::optional<std::string> method;   // Mcp-Method
  std::optional<std::string> name;     // Mcp-Name
};

struct Reply {
  // Each is one line of JSON. Over HTTP, none is an empty body, one is application/json, and more are the
  // events of a text/event-stream, which then ends.
  std::vector<std::string> messages;
  int http_status = 200;
};

// For one thread at a time.
class Dispatcher {
 public:
  Dispatcher(Session& session, ServerInfo info) : session_(session), info_(std::move(info)) {}

  // Takes one JSON-RPC message or batch; `headers` are null on stdio. No message makes it throw.
  Reply handle(std::string_view message, const HttpHeaders* headers = nullptr);

  // The reply to a message that is over the limit, and so was not read.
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
