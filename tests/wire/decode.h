// Runs cases through the decoders, with no network.
#pragma once

#include "common/wire/exchange.h"
#include "common/wire/services.h"
#include "tests/support/test.h"
#include "tests/wire/cases.h"

namespace om::test {

using Lines = std::vector<std::string>;

// The state that one proxy keeps between exchanges.
struct Decoding {
  // Feeds the bodies unchanged, `piece` bytes at a time.
  std::vector<wire::DecodeResult> results(const WireCase& given, std::size_t piece = 1 << 20) {
    std::vector<wire::DecodeResult> found;
    const wire::Endpoint* endpoint = wire::find_endpoint(given.request);
    if (endpoint == nullptr) return found;
    wire::Exchange exchange(*endpoint, given.request, shared,
                            [&](wire::DecodeResult each) { found.push_back(std::move(each)); });
    const auto feed = [&](std::string_view body, void (wire::Exchange::*read)(std::string_view)) {
      for (std::size_t at = 0; at < body.size(); at += piece) (exchange.*read)(body.substr(at, piece));
    };
    if (given.status != 101) feed(given.request_body, &wire::Exchange::request_data);
    exchange.request_end();
    exchange.response_head(given.status, given.response_headers);
    if (given.status == 101) feed(given.request_body, &wire::Exchange::request_data);
    feed(given.response_body, &wire::Exchange::response_data);
    exchange.finish();
    return found;
  }

  std::vector<Turn> turns(const WireCase& given, std::size_t piece = 1 << 20) {
    std::vector<Turn> found;
    for (wire::DecodeResult& each : results(given, piece)) {
      if (each.is_turn()) found.push_back(std::move(each.turn));
    }
    return found;
  }

  wire::SharedState shared;
};

// For a WebSocket case, encodes the lines of its bodies as frames.
inline WireCase framed(WireCase given, Framing framing = {}) {
  if (given.status != 101) return given;
  given.response_body = websocket_frames(given.response_body, framing);
  framing.masked = true;
  given.request_body = websocket_frames(given.request_body, framing);
  return given;
}

}  // namespace om::test
