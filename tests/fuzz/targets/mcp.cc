// Sends an MCP client's messages, one on each line, to a server with a real store.
#include <memory>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/mcp/dispatcher.h"
#include "common/mcp/tools.h"
#include "tests/fuzz/sample_store.h"
#include "tests/fuzz/target.h"

namespace om::fuzz {
namespace {

struct McpServer {
  SampleStore sample{"mcp"};
  mcp::Session session{sample.store, sample.config, "", {.root = "/work/shop"}, sample.diagnostics};
  mcp::Dispatcher dispatcher{session, {"onememory", "1"}};
  int inputs = 0;
};

void require_answer(json::Value request, const mcp::Reply& reply) {
  const bool is_call =
      request["method"].is_string() && (request["id"].is_string() || request["id"].is_number());
  require(!is_call || !reply.messages.empty(), "a request is answered");
  for (const std::string& line : reply.messages) {
    const json::Document answer(line);
    require(answer.ok() && is_valid_utf8(line) && !contains(line, "\n"), "an answer is one line of JSON");
    require(answer.root()["error"]["code"].integer() != -32603, "no message causes an internal error");
    if (is_call && &line == &reply.messages.back()) {
      require(answer.root()["id"].dump() == request["id"].dump(), "an answer has the id of its request");
    }
  }
}

void run_mcp(std::string_view input) {
  // Calls make the store grow, so recreate it regularly.
  static std::unique_ptr<McpServer> server;
  if (server && ++server->inputs == 2000) server.reset();
  if (!server) server = std::make_unique<McpServer>();
  for (std::string_view line : split(input, '\n')) {
    mcp::HttpHeaders headers;
    const bool over_http = consume(line, "HTTP ");
    if (over_http) {
      for (auto* header : {&headers.version, &headers.method, &headers.name}) *header = take_until(line, " ");
    }
    require_answer(json::Document(line).root(),
                   server->dispatcher.handle(line, over_http ? &headers : nullptr));
  }
}

// A call of each tool with all of its arguments.
Texts mcp_seeds() {
  const SampleStore sample("seeds");
  const std::string memory = Path(list_directory(sample.store.cortex() / "identity").at(0)).stem();
  const json::Document examples(R"({"query":"pnpm last week","category":"identity","project":"/work/shop",
      "source":"chatgpt","since":"2026-03-01","limit":2,"offset":1,"user_id":"default_user","scope":"project",
      "content":"Prefers tea.","conversation_id":"chat1","metadata":{"conversation":"chat1"},
      "messages":[{"role":"user","content":"I am vegan."},{"role":"assistant","content":[{"type":"text","text":"Noted."}]}],
      "memory_id":")" + memory + "\"}");
  Texts seeds;
  for (const mcp::ToolDefinition& tool : mcp::tool_definitions()) {
    json::Writer out;
    out.begin_object().field("jsonrpc", "2.0").field("id", 1).field("method", "tools/call");
    out.key("params").begin_object().field("name", tool.name).key("arguments").begin_object();
    for (const mcp::Parameter& parameter : tool.parameters)
      out.field(parameter.name, examples.root()[parameter.name]);
    seeds.push_back(out.end_object().end_object().end_object().take());
  }
  return seeds;
}

}  // namespace

extern constexpr Target kMcp{"mcp", run_mcp, mcp_seeds};

}  // namespace om::fuzz
