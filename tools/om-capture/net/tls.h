// TLS as a layer on a channel.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "common/base/net/loop.h"
#include "common/base/os/platform.h"
#include "tools/om-capture/net/openssl.h"

namespace om::capture {

// A connection that is ready for HTTP, or else why there is none.
struct Link {
  std::shared_ptr<Channel> channel;
  bool is_http2 = false;
  std::string failure;
  bool is_untrusted = false;  // The failure is over a certificate, whichever side refused it.
};

// Must call listen() or close() on the channel before it returns.
using Linked = std::function<void(Link)>;

class TlsServer {
 public:
  explicit TlsServer(Loop& loop, bool offers_http2 = true);

  // `abandoned` is called if the client leaves just after the handshake without a word, which is how those
  // refuse a certificate that check it only then, such as Node's.
  void accept(const Handover& client, const Identity& identity, Linked linked,
              Loop::Task abandoned = {}) const;

 private:
  Loop& loop_;
  Owned<SSL_CTX> context_;
};

// Always verifies the server: its name, and its chain against the system's roots and the extra ones.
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
