// Connections to servers: redirected by --connect-to, and through the company's proxy if there is one.
#pragma once

#include <functional>

#include "common/base/util/error.h"
#include "tools/om-capture/net/tls.h"
#include "tools/om-capture/settings.h"

namespace om::capture {

class Dialer {
 public:
  // Gets a channel, on which it must call listen() or close(); or else the problem.
  using Opened = std::function<void(Handover, const Problem&)>;
  using Dialled = std::function<void(Link, const Problem&)>;

  // `settings` must outlive the dialer, and by the first call name the address that the proxy has bound.
  Dialer(Loop& loop, const Settings& settings)
      : loop_(loop), settings_(settings), tls_(loop, settings.upstream_roots) {}

  // Bare bytes, for a tunnel.
  void open(const Address& address, Opened opened);
  // With verified TLS if the URL is secure.
  void dial(const Url& url, bool offers_http2, Dialled dialled);

  // Whether `address` is the proxy's own.
  bool is_own(const Address& address) const;

 private:
  Address redirected(Address address) const;

  Loop& loop_;
  const Settings& settings_;
  TlsClient tls_;
};

}  // namespace om::capture
