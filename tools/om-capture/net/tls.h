// TLS on top of a Channel.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "common/base/net/loop.h"
#include "common/base/os/platform.h"
#include "tools/om-capture/net/openssl.h"

namespace om::capture {

// A connection that is ready for HTTP, or the reason why there is none.
struct Link {
  std::shared_ptr<Channel> channel;
  bool is_http2 = false;
  std::string failure;
  bool is_untrusted = false;  // One of the two sides rejected a certificate.
};

// The callback must call listen() or close() on the channel before it returns.
using Linked = std::function<void(Link)>;

class TlsServer {
 public:
  explicit TlsServer(Loop& loop, bool offers_http2 = true);

  // `abandoned` is called if the client disconnects just after the handshake without sending anything. Some
  // clients, such as Node, check the certificate only then and reject it that way.
  void accept(const Handover& client, const Identity& identity, Linked linked,
              Loop::Task abandoned = {}) const;

 private:
  Loop& loop_;
  Owned<SSL_CTX> context_;
};

// Always verifies the server's name, and its certificate chain against the system's roots and the extra ones.
class TlsClient {
 public:
  // Throws Error for a file that holds no certificate.
  TlsClient(Loop& loop, const std::vector<std::string>& extra_roots);

  void connect(const Handover& server, const std::string& host, bool offers_http2, Linked linked);

 private:
  Loop& loop_;
  Owned<SSL_CTX> context_;
};

}  // namespace om::capture
