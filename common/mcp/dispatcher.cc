#include "common/mcp/dispatcher.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/mcp/resources.h"
#include "common/mcp/tools.h"

namespace om::mcp {
namespace {

constexpr std::array<std::string_view, 5> kRevisions{"2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26",
                                                     "2024-11-05"};
constexpr auto kHandshakeRevisions = std::span(kRevisions).subspan<1>();

constexpr std::string_view kVersionKey = "io.modelcontextprotocol/protocolVersion";
constexpr std::string_view kCapabilitiesKey = "io.modelcontextprotocol/clientCapabilities";
constexpr std::string_view kServerKey = "io.modelcontextprotocol/serverInfo";
constexpr std::string_view kSubscriptionKey = "io.modelcontextprotocol/subscriptionId";
constexpr std::string_view kListen = "subscriptions/listen";

enum class Code {
  kParse = -32700,
  kRequest = -32600,
  kMethod = -32601,
  kParams = -32602,
  kInternal = -32603,
  kNoResource = -32002,
  kHeader = -32020,
  kVersion = -32022,
};

struct Refusal : std::runtime_error {
  Refusal(Code given, const std::string& message, int status = 200, std::string json = {})
      : std::runtime_error(message), code(given), http_status(status), data(std::move(json)) {}
  Code code;
  int http_status;
  std::string data;
};

bool is_id(json::Value id) { return id.is_string() || id.is_number(); }

// Omits an invalid id, because the official client rejects a null one.
Reply error_reply(json::Value id, const Refusal& refusal) {
  json::Writer out;
  out.begin_object().field("jsonrpc", "2.0");
  if (is_id(id)) out.field("id", id);
  out.key("error").begin_object();
  out.field("code", static_cast<int>(refusal.code)).field("message", refusal.what());
  if (!refusal.data.empty()) out.key("data").raw(refusal.data);
  return {{out.end_object().end_object().take()}, refusal.http_status};
}

bool has_handshake(std::string_view revision) {
  return std::ranges::count(kHandshakeRevisions, revision) != 0;
}

void check_header(std::string_view name, const std::optional<std::string>& value, std::string_view in_body) {
  if (value == in_body) return;
  throw Refusal(Code::kHeader,
                fmt::format("the header {} {}", name, value ? "differs from the body" : "is missing"), 400);
}

void check_stateless(std::string_view method, json::Value params, const HttpHeaders* headers) {
  const json::Value version = params["_meta"][kVersionKey];
  if (!version.is_string() || !params["_meta"][kCapabilitiesKey].is_object()) {
    throw Refusal(Code::kParams, fmt::format("_meta needs {} and {}", kVersionKey, kCapabilitiesKey), 400);
  }
  if (headers != nullptr) check_header("MCP-Protocol-Version", headers->version, version.str());
  if (std::ranges::count(kRevisions, version.str()) == 0) {
    json::Writer data;
    data.begin_object().key("supported").list(kRevisions).field("requested", version).end_object();
    throw Refusal(Code::kVersion, "unsupported protocol version", 400, data.take());
  }
  if (headers == nullptr) return;
  check_header("Mcp-Method", headers->method, method);
  if (method == "tools/call") check_header("Mcp-Name", headers->name, params["name"].str());
  if (method == "resources/read") check_header("Mcp-Name", headers->name, params["uri"].str());
}

void write_capabilities(json::Writer& out) {
  out.key("capabilities")
      .raw(R"({"tools":{},"resources":{},"prompts":{}})")
      .field("instructions", instructions());
}

void list_tools(json::Writer& out) {
  out.key("tools").begin_array();
  for (const ToolDefinition& tool : tool_definitions()) {
    out.begin_object().field("name", tool.name).field("title", tool.title);
    write_schema(out.field("description", tool.description).key("inputSchema"), tool.parameters);
    out.key("annotations").begin_object().field("title", tool.title);
    out.field("readOnlyHint", tool.effect == Effect::kReads);
    out.field("destructiveHint", tool.effect == Effect::kChanges);
    out.field("idempotentHint", true).field("openWorldHint", false).end_object().end_object();
  }
  out.end_array();
}

void list_resources(json::Writer& out, std::string_view list, std::string_view key,
                    const std::vector<Resource>& resources) {
  out.key(list).begin_array();
  for (const Resource& resource : resources) {
    out.begin_object().field(key, resource.uri).field("name", resource.name);
    out.field("description", resource.description).field("mimeType", kResourceType).end_object();
  }
  out.end_array();
}

// The server's lists never change, so a subscription ends as soon as it is acknowledged.
std::string acknowledgement(json::Value id) {
  json::Writer out;
  out.begin_object().field("jsonrpc", "2.0").field("method", "notifications/subscriptions/acknowledged");
  out.key("params").begin_object().key("notifications").raw("{}");
  out.key("_meta").begin_object().field(kSubscriptionKey, id).end_object();
  return out.end_object().end_object().take();
}

}  // namespace

struct Dispatcher::Request {
  json::Value id;
  std::string_view method;
  json::Value params;
  bool stateless = false;
};

Reply Dispatcher::too_large() {
  const std::string cause =
      fmt::format("the message is larger than the limit of {} MiB", kMaxRecordBytes / kMiB);
  return error_reply({}, {Code::kRequest, cause, 413});
}

Reply Dispatcher::handle(std::string_view message, const HttpHeaders* headers) {
  const json::Value root = document_.parse(message);
  if (!document_.ok()) return error_reply({}, {Code::kParse, document_.problem().cause, 400});
  if (!root.is_array() || root.size() == 0) return handle_one(root, headers);

  std::vector<std::string> replies;
  for (const json::Value item : root.items()) {
    Reply reply = handle_one(item, headers);
    if (!reply.messages.empty()) replies.push_back(std::move(reply.messages.back()));
  }
  return replies.empty() ? Reply{.http_status = 202} : Reply{{'[' + join(replies, ",") + ']'}};
}

Reply Dispatcher::handle_one(json::Value message, const HttpHeaders* headers) {
  const json::Value id = message["id"];
  const json::Value method = message["method"];
  const bool is_reply = !method.exists() && (message["result"].exists() || message["error"].exists());
  if (is_reply || (method.is_string() && !id.exists())) return {.http_status = 202};
  if (message["jsonrpc"].str() != "2.0" || !method.is_string() || !is_id(id)) {
    return error_reply(id,
                       {Code::kRequest, R"(a request needs "jsonrpc":"2.0", a "method" and an "id")", 400});
  }
  Request request{id, method.str(), message["params"]};
  request.stateless = request.params["_meta"][kVersionKey].exists() || request.method == "server/discover" ||
                      (headers != nullptr && headers->version && !has_handshake(*headers->version));
  try {
    if (request.stateless) check_stateless(request.method, request.params, headers);
    return answer(request);
  } catch (const Refusal& refusal) {
    return error_reply(id, refusal);
  } catch (const std::exception& error) {
    return error_reply(id, {Code::kInternal, error.what()});
  }
}

Reply Dispatcher::answer(const Request& request) {
  Reply reply;
  json::Writer out;
  out.begin_object().field("jsonrpc", "2.0").field("id", request.id).key("result").begin_object();
  write_result(request, out);
  if (request.stateless) {
    if (request.method != "tools/call" && request.method != kListen)
      out.field("ttlMs", 0).field("cacheScope", "private");
    write_identity(out.field("resultType", "complete").key("_meta").begin_object().key(kServerKey));
    if (request.method == kListen) {
      out.field(kSubscriptionKey, request.id);
      reply.messages.push_back(acknowledgement(request.id));
    }
    out.end_object();
  }
  reply.messages.push_back(out.end_object().end_object().take());
  return reply;
}

void Dispatcher::write_result(const Request& request, json::Writer& out) {
  const std::string_view method = request.method;
  if (method == "tools/call") {
    call_tool(request.params, out);
  } else if (method == "resources/read") {
    read_resource(request, out);
  } else if (method == "tools/list") {
    list_tools(out);
  } else if (method == "resources/list") {
    list_resources(out, "resources", "uri", resources(session_));
  } else if (method == "resources/templates/list") {
    list_resources(out, "resourceTemplates", "uriTemplate", resource_templates());
  } else if (method == "prompts/list") {
    out.key("prompts").raw("[]");  // The conformance suite requests this from every server.
  } else if (method == "prompts/get") {
    throw Refusal(Code::kParams, "there are no prompts");
  } else if (method == "server/discover") {
    write_capabilities(out.key("supportedVersions").list(kRevisions));
  } else if (method == "initialize" && !request.stateless) {
    const std::string_view asked = request.params["protocolVersion"].str();
    write_capabilities(
        out.field("protocolVersion", has_handshake(asked) ? asked : kHandshakeRevisions.front()));
    write_identity(out.key("serverInfo"));
  } else if (method != (request.stateless ? kListen : "ping")) {
    throw Refusal(Code::kMethod, "unknown method " + abbreviate(method, 100), request.stateless ? 404 : 200);
  }
  if (method.ends_with("/list") && request.params["cursor"])
    throw Refusal(Code::kParams, "the whole list is on one page, so there is no cursor");
}

void Dispatcher::write_identity(json::Writer& out) const {
  out.begin_object().field("name", info_.name).field("version", info_.version).end_object();
}

void Dispatcher::call_tool(json::Value params, json::Writer& out) {
  const ToolDefinition* tool = find_tool(params["name"].str());
  if (tool == nullptr) throw Refusal(Code::kParams, "unknown tool " + abbreviate(params["name"].str(), 100));

  std::string text;
  try {
    text = tool->call(session_, Arguments(params["arguments"], tool->parameters, params["_meta"]));
  } catch (const Error& error) {
    text = abbreviate(describe(error.problem()), 1000);  // It may quote an argument.
    out.field("isError", true);
  }
  out.key("content").begin_array();
  out.begin_object().field("type", "text").field("text", text).end_object().end_array();
}

void Dispatcher::read_resource(const Request& request, json::Writer& out) {
  const json::Value uri = request.params["uri"];
  if (!uri.is_string()) throw Refusal(Code::kParams, R"("uri" must be a string)");
  const std::optional<std::string> text = resource_text(session_, uri.str());
  if (!text) {
    throw Refusal(request.stateless ? Code::kParams : Code::kNoResource,
                  "there is no such resource; try memory://recent", 200,
                  json::Writer().begin_object().field("uri", uri).end_object().take());
  }
  out.key("contents").begin_array().begin_object();
  out.field("uri", uri).field("mimeType", kResourceType).field("text", *text).end_object().end_array();
}

}  // namespace om::mcp
