// An HTTP/1.1 server that serves only the user who runs it, and limits the size and duration of requests.
#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "common/base/net/loop.h"
#include "tools/om-serve/http/message.h"

namespace om::serve {

// Neither method may throw.
class Handler {
 public:
  virtual ~Handler() = default;
  // Called on the loop's thread before the body is read, so it must not block. If it returns a response, that
  // is sent and the connection is closed.
  virtual std::optional<Response> screen(const Request& head) = 0;
  // Called on a separate thread for each request.
  virtual Response answer(const Request& request) = 0;
};

class Server {
 public:
  struct Options {
    std::chrono::milliseconds timeout;  // For a whole request to arrive.
    std::vector<Header> headers;        // Added to every response.
  };

  // Starts listening; with port 0 the system picks a port. Throws Error if the address is in use.
  explicit Server(const Address& address);

  const Address& address() const { return address_; }

  // Serves until SIGINT, SIGTERM or SIGHUP, and then waits for the running calls to `handler`.
  void run(Handler& handler, const Options& options);

 private:
  Loop loop_;
  Address address_;
  Loop::Connected on_connection_;
};

}  // namespace om::serve
