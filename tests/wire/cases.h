// Exchanges with their right answers: a folder each, of request.json, request.body, response.json,
// response.body and expected.json. A WebSocket's bodies hold one message a line.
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
  std::optional<Turn> expected;  // Its source and texts.
};

// The made-up ones in tests/wire/cases.
WireCase wire_case(std::string_view name);
std::vector<WireCase> wire_cases();
std::vector<WireCase> wire_cases(const Path& folder);

// "source: user => assistant" for each turn, which makes a failed comparison readable.
std::vector<std::string> summaries(const std::vector<Turn>& turns);
std::vector<std::string> summaries(const std::optional<Turn>& turn);

// Whether the store takes them for versions of one turn.
bool are_one_turn(const Turn& a, const Turn& b);

// `given` with every `from` in its bodies made `to`.
WireCase with_text(WireCase given, std::string_view from, std::string_view to);

struct Framing {
  bool masked = false;
  bool deflated = false;           // With one window for all messages.
  std::size_t fragment = 1 << 20;  // A ping follows each fragment but the last.
};

// The lines of `body` as WebSocket messages.
std::string websocket_frames(std::string_view body, Framing framing);

}  // namespace om::test
