#include "common/mcp/dispatcher.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "common/base/limits.h"
#include "common/base/strings.h"
#include "common/base/utf8.h"

namespace om::mcp {
namespace {

constexpr std::array<std::string_view, 4> kRevisions{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};

enum class Code {
  kParse = -32700,
  kRequest = -32600,
  kMethod = -32601,
  kParams = -32602,
  kInternal = -32603
};

struct Refusal : std::runtime_error {
  Refusal(Code given, const std::string& message) : std::runtime_error(message), code(given) {}
  Code code;
};

bool is_id(json::Value id) { return id.is_string() || id.is_number(); }

// An unreadable id is left out, since the official client refuses a null one.
std::string error_reply(json::Value id, Code code, std::string_view message) {
  json::Writer out;
  out.begin_object().field("jsonrpc", "2.0");
  if (is_id(id)) out.field("id", id);
  out.key("error").begin_object().field("code", static_cast<int>(code)).field("message", message);
  return out.end_object().end_object().take();
}

void list_tools(json::Writer& out) {
  out.key("tools").begin_array();
  for (const ToolDefinition& tool : tool_definitions()) {
    out.begin_object()
        .field("name", tool.name)
        .field("title", tool.title)
        .field("description", tool.description);
    write_schema(out.key("inputSchema"), tool.parameters);
    out.key("annotations").begin_object().field("title", tool.title).field("readOnlyHint", tool.read_only);
    out.field("destructiveHint", false).field("idempotentHint", true).field("openWorldHint", false);
    out.end_object().end_object();
  }
  out.end_array();
}

}  // namespace

std::string Dispatcher::too_large() {
  return error_reply({}, Code::kRequest,
                     fmt::format("the message is larger than the limit of {} MiB", kMaxRecordBytes / kMiB));
}

std::string Dispatcher::handle(std::string_view message) {
  const json::Value root = document_.parse(message);
  if (!document_.ok()) return error_reply({}, Code::kParse, document_.problem().cause);
  if (!root.is_array() || root.size() == 0) return handle_one(root);

  std::vector<std::string> replies;
  for (const json::Value item : root.items()) {
    if (std::string reply = handle_one(item); !reply.empty()) replies.push_back(std::move(reply));
  }
  return replies.empty() ? "" : '[' + join(replies, ",") + ']';
}

std::string Dispatcher::handle_one(json::Value message) {
  const json::Value id = message["id"];
  const json::Value method = message["method"];
  const bool is_reply = !method.exists() && (message["result"].exists() || message["error"].exists());
  if (is_reply || (method.is_string() && !id.exists())) return "";
  if (message["jsonrpc"].str() != "2.0" || !method.is_string() || !is_id(id)) {
    return error_reply(id, Code::kRequest, R"(a request needs "jsonrpc":"2.0", a "method" and an "id")");
  }
  try {
    json::Writer out;
    out.begin_object().field("jsonrpc", "2.0").field("id", id).key("result").begin_object();
    write_result(method.str(), message["params"], out);
    return out.end_object().end_object().take();
  } catch (const Refusal& refusal) {
    return error_reply(id, refusal.code, refusal.what());
  } catch (const std::exception& error) {
    return error_reply(id, Code::kInternal, error.what());
  }
}

void Dispatcher::write_result(std::string_view method, json::Value params, json::Writer& out) {
  if (method == "initialize") {
    initialize(params, out);
  } else if (method == "tools/list") {
    if (params["cursor"]) throw Refusal(Code::kParams, "all tools are on one page, so there is no cursor");
    list_tools(out);
  } else if (method == "tools/call") {
    call_tool(params, out);
  } else if (method != "ping") {
    throw Refusal(Code::kMethod, "unknown method " + abbreviate(method, 100));
  }
}

void Dispatcher::initialize(json::Value params, json::Writer& out) const {
  const auto asked = std::ranges::find(kRevisions, params["protocolVersion"].str());
  out.field("protocolVersion", asked == kRevisions.end() ? kRevisions.front() : *asked);
  out.key("capabilities").begin_object().key("tools").begin_object().end_object().end_object();
  out.key("serverInfo").begin_object().field("name", info_.name).field("version", info_.version).end_object();
  out.field("instructions", instructions());
}

void Dispatcher::call_tool(json::Value params, json::Writer& out) {
  const auto& tools = tool_definitions();
  const auto tool = std::ranges::find(tools, params["name"].str(), &ToolDefinition::name);
  if (tool == tools.end())
    throw Refusal(Code::kParams, "unknown tool " + abbreviate(params["name"].str(), 100));

  std::string text;
  try {
    text = tool->call(session_, Arguments(params["arguments"], tool->parameters));
  } catch (const Error& error) {
    text = describe(error.problem());
    out.field("isError", true);
  }
  out.key("content")
      .begin_array()
      .begin_object()
      .field("type", "text")
      .field("text", text)
      .end_object()
      .end_array();
}

}  // namespace om::mcp
