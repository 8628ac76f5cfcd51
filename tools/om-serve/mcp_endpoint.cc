#include "tools/om-serve/mcp_endpoint.h"

#include "common/base/util/strings.h"

namespace om::serve {
namespace {

// Returns nothing if `text` is not base64.
std::optional<std::string> from_base64(std::string_view text) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  if (text.size() % 4 != 0) return std::nullopt;
  for (int padding = 0; padding < 2 && text.ends_with('='); ++padding) text.remove_suffix(1);
  std::string bytes;
  std::size_t bits = 0;
  unsigned held = 0;
  for (const char digit : text) {
    const std::size_t value = kDigits.find(digit);
    if (value == std::string_view::npos) return std::nullopt;
    bits = bits << 6U | value;
    held += 6;
    if (held < 8) continue;
    held -= 8;
    bytes += static_cast<char>(bits >> held);
  }
  return bytes;
}

// Returns an MCP header. Values that are not valid in a header arrive encoded as "=?base64?...?=".
std::optional<std::string> mcp_header(const Request& request, std::string_view name) {
  if (!request.headers.has(name)) return std::nullopt;
  const std::string_view value = request.headers.get(name);
  std::string_view encoded = value;
  if (!consume(encoded, "=?base64?") || !encoded.ends_with("?=")) return std::string(value);
  return from_base64(encoded.substr(0, encoded.size() - 2));
}

}  // namespace

Response answer_mcp(mcp::Dispatcher& dispatcher, const Request& request) {
  if (request.method != "POST")
    throw Refusal(405, "/mcp takes only POST", "there is no session and no stream", {{"Allow", "POST"}});
  if (request.media_type() != kJson) throw Refusal(415, "the Content-Type must be application/json");

  const mcp::HttpHeaders headers{mcp_header(request, "MCP-Protocol-Version"),
                                 mcp_header(request, "Mcp-Method"), mcp_header(request, "Mcp-Name")};
  const mcp::Reply reply = dispatcher.handle(request.body, &headers);
  Response response{.status = static_cast<unsigned>(reply.http_status)};
  if (reply.messages.size() == 1) {
    response.body = reply.messages.front();
  } else {
    response.type = "text/event-stream";
    for (const std::string& message : reply.messages) response.body += "data: " + message + "\n\n";
  }
  return response;
}

}  // namespace om::serve
