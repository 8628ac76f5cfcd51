// The entry point of this library: it takes the bytes of one HTTP exchange and reports turns. It does no I/O.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "common/wire/decoder.h"
#include "common/wire/encoding.h"
#include "common/wire/websocket.h"

namespace om::wire {

// Pass bodies as they were sent, compressed or not, in pieces of any size. After status 101 they are
// WebSocket frames. Bad input never throws: it is reported as kUnreadable, and the rest of the exchange is
// ignored.
class Exchange {
 public:
  // `endpoint` comes from find_endpoint(), and `shared` must outlive the exchange.
  Exchange(const Endpoint& endpoint, Request request, SharedState& shared, ResultSink sink);

  const Request& request() const { return request_; }

  // Sets the time of the turns that follow. A WebSocket or a timeline can stay open for hours.
  void set_time(Time time) { request_.time = time; }

  void request_data(std::string_view bytes);
  void request_end();
  void response_head(int status, const Headers& headers);
  void response_data(std::string_view bytes);

  // For WebSocket messages that are already extracted from their frames, as in a HAR file.
  void client_message(std::string_view text);
  void server_message(std::string_view text);

  // Call this when the response has ended or was cut short.
  void finish();
  // Stops decoding and reports kUnreadable.
  void give_up(std::string reason);

 private:
  template <typename Step>
  void guarded(const Step& step);
  void stop(ResultKind kind, std::string reason);

  Request request_;
  ResultSink sink_;
  std::unique_ptr<Decoder> decoder_;  // Null after decoding has ended.
  std::string request_body_;
  std::string early_response_;  // Response bytes that arrived before the request was complete.
  bool request_ended_ = false;
  std::optional<BodyDecoder> response_;  // Set for a successful response other than a WebSocket upgrade.
  bool is_socket_ = false;
  WebSocketReader client_frames_;
  WebSocketReader server_frames_;
};

}  // namespace om::wire
