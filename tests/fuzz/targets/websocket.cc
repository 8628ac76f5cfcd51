// WebSockets. The input is taken as frames, as messages to be framed, and as a script (see script.h).
#include "common/wire/websocket.h"

#include "common/base/util/strings.h"
#include "tests/fuzz/script.h"

namespace om::fuzz {
namespace {

// An error is appended as the last message.
Texts messages_in(std::string_view frames, bool split_up) {
  Texts messages;
  wire::WebSocketReader reader;
  const auto take = [&](std::string_view piece) {
    reader.feed(piece, [&](std::string_view message) { messages.emplace_back(message); });
  };
  try {
    split_up ? in_pieces(frames, take) : take(frames);
  } catch (const Error& error) {
    messages.emplace_back(error.what());
  }
  return messages;
}

void run_websocket(std::string_view input) {
  if (input.starts_with("SOCKET")) return play(input);
  require(messages_in(input, false) == messages_in(input, true),
          "the messages are the same however the bytes are cut up");

  const std::vector<std::string_view> lines = split(trim(input), '\n');
  Texts sent(lines.begin(), lines.end());
  std::erase(sent, "");
  const test::Framing framing{
      .masked = input.size() % 2 == 0, .deflated = input.size() % 3 == 0, .fragment = 1 + input.size() % 200};
  require(sent.empty() || messages_in(test::websocket_frames(join(sent, "\n"), framing), true) == sent,
          "messages arrive as they were sent");
}

Texts websocket_seeds() {
  Texts seeds = scripts_of([](const test::WireCase& given) { return given.status == 101; });
  const std::string messages = test::wire_case("ws-grok-gateway").response_body;
  for (const test::Framing framing :
       {test::Framing{}, {.masked = true, .fragment = 40}, {.deflated = true}}) {
    seeds.push_back(test::websocket_frames(messages, framing));
  }
  return seeds;
}

}  // namespace

extern constexpr Target kWebSocket{"websocket", run_websocket, websocket_seeds};

}  // namespace om::fuzz
