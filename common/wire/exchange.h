// The way into this library: the bytes of one HTTP exchange go in, and turns come out. It does no I/O.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "common/wire/decoder.h"
#include "common/wire/encoding.h"
#include "common/wire/websocket.h"

namespace om::wire {

// Bodies go in as they travelled, compressed or not, in pieces of any size; after status 101 they are
// WebSocket frames. No input makes a call throw: what cannot be read is reported as kNothing, and the rest of
// the exchange is ignored.
class Exchange {
 public:
  // `endpoint` comes from find_endpoint(), and `shared` must outlive the exchange.
  Exchange(const Endpoint& endpoint, Request request, Shared& shared, FindingSink sink);

  const Request& request() const { return request_; }

  // Dates what follows. A socket or a timeline can stay open for hours, and its turns are not as old as it.
  void set_time(Time time) { request_.time = time; }

  void request_data(std::string_view bytes);
  void request_end();
  void response_head(int status, const Headers& headers);
  void response_data(std::string_view bytes);

  // For a WebSocket whose frames are already undone, as in a HAR file.
  void client_message(std::string_view text);
  void server_message(std::string_view text);

  // The response ended, or was cut short.
  void finish();
  // Ends the decoding with kNothing.
  void give_up(std::string reason);

 private:
  template <typename Step>
  void guarded(const Step& step);
  void stop(Verdict verdict, std::string reason);

  Request request_;
  FindingSink sink_;
  std::unique_ptr<Decoder> decoder_;  // Null once there is nothing more to learn.
  std::string request_body_;
  std::string early_response_;  // What a server sent before the request was complete.
  bool request_ended_ = false;
  std::optional<BodyDecoder> response_;  // Set by a successful answer that is no WebSocket.
  bool is_socket_ = false;
  WebSocketReader client_frames_;
  WebSocketReader server_frames_;
};

}  // namespace om::wire
