// The connections to servers that were opened for one client connection.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tools/om-capture/http/stream.h"
#include "tools/om-capture/proxy/dialer.h"

namespace om::capture {

// Clients never share a pool, so a server sees much the same connections as it would without a proxy.
// Destroying the pool closes them.
class Pool : public std::enable_shared_from_this<Pool> {
 public:
  // Receives a stream, or else a problem. It may be called before open() returns.
  using Opened = std::function<void(std::shared_ptr<Stream>, const Problem&)>;

  Pool(Loop& loop, Dialer& dialer) : loop_(loop), dialer_(dialer) {}
  ~Pool();

  void open(const Url& url, bool is_websocket, Opened opened);

 private:
  struct Server {
    std::vector<std::weak_ptr<Upstream>> connections;
    // Requests that wait for the connection being opened, which they can share if it is HTTP/2.
    std::vector<Opened> waiting;
    bool dialling = false;
    bool speaks_only_http1 = false;
  };

  void connected(const Url& url, Link link, const Problem& problem, const Opened& opened, bool was_awaited);

  Loop& loop_;
  Dialer& dialer_;
  std::map<std::string, Server> servers_;  // Keyed by origin.
};

}  // namespace om::capture
