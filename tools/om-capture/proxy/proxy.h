// Dispatches each request that arrives at the listening port.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tools/om-capture/proxy/dialer.h"
#include "tools/om-capture/proxy/pool.h"
#include "tools/om-capture/record/recorder.h"
#include "tools/om-capture/settings.h"
#include "tools/om-capture/setup/authority.h"

namespace om::capture {

constexpr std::string_view kPacPath = "/proxy.pac";

// CONNECT to a chat host is decrypted, and CONNECT to any other host is tunnelled unread. A request for a
// path gets the PAC file or is relayed along a route. A request for an absolute http:// URL is forwarded.
class Proxy {
 public:
  // All arguments must outlive the proxy.
  Proxy(Loop& loop, const Settings& settings, Authority& authority, Recorder& recorder);

  void accept(std::shared_ptr<Channel> client);
  // Answers every request of this client with 403.
  void refuse(std::shared_ptr<Channel> client, const std::string& reason);

 private:
  void connect(const std::shared_ptr<Stream>& client, const Head& request);
  void decrypt(const Handover& client, const Address& address);
  void forward(const std::shared_ptr<Stream>& client, Head request, const Url& url, Pool& pool);
  void serve(const std::shared_ptr<Stream>& client, Head request, Pool& pool);
  bool wants_gemini() const;
  std::string pac_file() const;

  Loop& loop_;
  const Settings& settings_;
  Authority& authority_;
  Recorder& recorder_;
  Dialer dialer_;
  TlsServer tls_;
  std::vector<std::string> decrypted_hosts_;
};

}  // namespace om::capture
