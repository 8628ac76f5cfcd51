// An HTTP/1.1 server on loopback, for the user who runs it, with limits of size and time. The only part that
// knows libmicrohttpd.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <vector>

#include "common/base/os/file.h"
#include "tools/om-serve/http/message.h"

namespace om::serve {

// A socket that is bound and listening.
struct Listener {
  // With port 0 the system picks one. Throws Error if the address is taken.
  explicit Listener(const Address& wanted);

  File socket;
  Address address;
};

// Called from a thread for each connection. Neither call may throw.
class Handler {
 public:
  virtual ~Handler() = default;
  // Sees a request before its body. One that it answers is read no further.
  virtual std::optional<Response> screen(const Request& head) = 0;
  virtual Response answer(const Request& request) = 0;
};

// Serves until it is destroyed, which waits for the requests in hand.
class Server {
 public:
  struct Options {
    std::chrono::milliseconds patience;  // For a request to arrive whole.
    std::vector<Header> headers;         // Of every response.
  };

  Server(const Listener& listener, Handler& handler, Options options);
  ~Server();

 private:
  class Daemon;
  std::unique_ptr<Daemon> daemon_;
};

}  // namespace om::serve
