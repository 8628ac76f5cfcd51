// One request and its response at one end of a connection, independent of the HTTP version.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "common/base/net/http1_parser.h"
#include "common/base/net/loop.h"

namespace om::capture {

enum class Closure : std::uint8_t {
  kDone,
  kBroken,
  kRefused,  // The request was not processed, so a client may send it again.
};

// A message consists of a head, any data and an end. A response may start with interim heads. As with a
// Channel, the listener is never called from within a method, and it is kept alive until on_closed(). After
// that, or after reset(), calls do nothing.
class Stream {
 public:
  class Listener {
   public:
    virtual ~Listener() = default;
    // Called for responses only. The head of a request is passed to the RequestHandler.
    virtual void on_head(const Head& /*head*/) {}
    virtual void on_data(std::string_view bytes) = 0;
    virtual void on_end(const Headers& trailers) = 0;
    virtual void on_drained() {}
    virtual void on_closed(Closure closure) = 0;
  };

  virtual ~Stream() = default;

  // Data that arrives while there is no listener is dropped.
  void listen(std::shared_ptr<Listener> listener) {
    if (!closed_) listener_ = std::move(listener);
  }

  virtual void send_head(const Head& head) = 0;
  virtual void send_data(std::string_view bytes) = 0;
  virtual void send_end(const Headers& trailers) = 0;
  // Aborts the stream, so that the peer knows that it is incomplete. A client first receives what was sent.
  virtual void reset(Closure closure) = 0;
  virtual std::size_t backlog() const = 0;
  // Stops the peer from sending more. Data that it was already allowed to send still arrives.
  virtual void pause(bool paused) = 0;
  // Ends HTTP on a connection that has just sent CONNECT. The channel is null if that is not possible.
  virtual Handover take_over() { return {}; }

  // The connection that owns the stream uses these to call the listener.
  template <typename... Parameters, typename... Arguments>
  void notify(void (Listener::*event)(Parameters...), const Arguments&... arguments) {
    if (const auto listener = listener_) ((*listener).*event)(arguments...);
  }
  void notify_closed(Closure closure) {
    closed_ = true;
    if (const auto listener = std::exchange(listener_, nullptr)) listener->on_closed(closure);
  }
  bool is_closed() const { return closed_; }

 private:
  std::shared_ptr<Listener> listener_;
  bool closed_ = false;
};

// A connection to a server.
class Upstream {
 public:
  virtual ~Upstream() = default;
  virtual bool has_room(bool for_websocket) const = 0;
  // The caller must call send_head() on the new stream at once.
  virtual std::shared_ptr<Stream> open_stream() = 0;
  virtual void close() = 0;
};

// Called for each request that a client sends. The connection keeps the handler alive.
using RequestHandler = std::function<void(const std::shared_ptr<Stream>&, Head)>;

// A connection lives until its channel closes.
void serve_http1(Loop& loop, std::shared_ptr<Channel> channel, RequestHandler handler);
void serve_http2(Loop& loop, std::shared_ptr<Channel> channel, RequestHandler handler);
std::shared_ptr<Upstream> connect_http1(Loop& loop, std::shared_ptr<Channel> channel);
std::shared_ptr<Upstream> connect_http2(Loop& loop, std::shared_ptr<Channel> channel);

// Sends a complete response that om-capture itself generates.
void respond(Stream& stream, int status, std::string_view body,
             std::string_view type = "text/plain; charset=utf-8");

}  // namespace om::capture
