// Sample exchanges with their expected turns. Each is a folder with request.json, request.body,
// response.json, response.body and expected.json. The bodies of a WebSocket have one message on each line.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/os/platform.h"
#include "common/store/records/turn.h"
#include "common/wire/request.h"

namespace om::test {

struct WireCase {
  std::string name;
  std::string url;
  wire::Request request;
  std::string request_body;
  int status = 200;
  Headers response_headers;
  std::string response_body;
  std::optional<Turn> expected;  // Only its source and texts are set.
};

// Load the synthetic cases in tests/wire/cases.
WireCase wire_case(std::string_view name);
std::vector<WireCase> wire_cases();
std::vector<WireCase> wire_cases(const Path& folder);

// Returns "source: user => assistant" for each turn, which makes a failed comparison readable.
std::vector<std::string> summaries(const std::vector<Turn>& turns);
std::vector<std::string> summaries(const std::optional<Turn>& turn);

// Whether the store treats them as versions of one turn.
bool are_one_turn(const Turn& a, const Turn& b);

// Returns `given` with every `from` in its bodies replaced by `to`.
WireCase with_text(WireCase given, std::string_view from, std::string_view to);

std::string base64_of(std::string_view bytes);

struct Framing {
  bool masked = false;
  bool deflated = false;           // All messages share one compression window.
  std::size_t fragment = 1 << 20;  // A ping follows each fragment but the last.
};

// Encodes each line of `body` as a WebSocket message.
std::string websocket_frames(std::string_view body, Framing framing);

}  // namespace om::test
