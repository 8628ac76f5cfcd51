// An MCP client that talks to the real om-mcp.
#pragma once

#include <string>

#include "common/base/json/document.h"
#include "tests/support/sandbox.h"

namespace om::test {

// A reply is valid until the next is read.
class Assistant {
 public:
  explicit Assistant(const Sandbox& box, std::vector<std::string> command = {"om-mcp"})
      : server_(box.start(std::move(command))) {}

  json::Value next_reply() { return reply_.parse(server_.read_line()); }

  json::Value send(const std::string& message) {
    server_.write(message + '\n');
    return next_reply();
  }

  json::Value request(const std::string& method, const std::string& params) {
    return send(R"({"jsonrpc":"2.0","id":"x","method":")" + method + R"(","params":)" + params + "}");
  }

  // Calls a tool and returns the text of the result, prefixed with "error: " if the call failed.
  std::string call(const std::string& tool, const std::string& arguments = "{}") {
    const json::Value result =
        request("tools/call", R"({"name":")" + tool + R"(","arguments":)" + arguments + "}")["result"];
    return (result["isError"].is_true() ? "error: " : "") + std::string(result["content"][0]["text"].str());
  }

  Result leave() { return server_.finish(); }

 private:
  Process server_;
  json::Document reply_;
};

// Returns a command that starts om-mcp in a folder of the sandbox.
inline std::vector<std::string> mcp_in(const std::string& folder) {
  return {"/bin/sh", "-c", R"(cd "$1" && exec "$0")", bin_directory() / "om-mcp", folder};
}

}  // namespace om::test
