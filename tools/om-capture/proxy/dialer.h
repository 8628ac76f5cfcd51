// Opens connections to servers, applying --connect-to and any upstream proxy.
#pragma once

#include <functional>

#include "common/base/util/error.h"
#include "tools/om-capture/net/tls.h"
#include "tools/om-capture/settings.h"

namespace om::capture {

class Dialer {
 public:
  // Receives a channel, on which it must call listen() or close(), or else a problem.
  using Opened = std::function<void(Handover, const Problem&)>;
  using Dialled = std::function<void(Link, const Problem&)>;

  // `settings` must outlive the dialer. Before the first call, settings.listen must be the bound address.
  Dialer(Loop& loop, const Settings& settings)
      : loop_(loop), settings_(settings), tls_(loop, settings.upstream_roots) {}

  // Opens a plain connection, for a tunnel.
  void open(const Address& address, Opened opened);
  // Opens a connection for HTTP, with verified TLS if the URL is secure.
  void dial(const Url& url, bool offers_http2, Dialled dialled);

  // Whether `address` is the one that this proxy listens on.
  bool is_own(const Address& address) const;

 private:
  Address redirected(Address address) const;

  Loop& loop_;
  const Settings& settings_;
  TlsClient tls_;
};

}  // namespace om::capture
