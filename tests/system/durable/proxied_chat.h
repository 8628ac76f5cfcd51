// Both ends of a chat through om-capture: a client, and a fake model API on loopback.
#pragma once

#include <string>

#include "tests/support/sandbox.h"

namespace om::test {

class ProxiedChat {
 public:
  // Writes a config that routes the proxy to the fake API.
  explicit ProxiedChat(const Sandbox& box);

  static std::vector<std::string> proxy_command() { return {"om-capture", "--listen", "127.0.0.1:0"}; }
  // Waits until the proxy is listening. Throws if it exits instead.
  void connect_to(Process& proxy);

  // Performs one exchange with `words` as both prompt and reply. Throws if the proxy dies before forwarding
  // the request.
  void say(const std::string& words) const;

  // Starts and stops a proxy, and returns the spooled turns that it prints.
  std::string drain_spool();

  // The proxy's stderr from before it started listening.
  std::string errors;

 private:
  const Sandbox& box_;
  File service_;
  std::uint16_t proxy_port_ = 0;
};

}  // namespace om::test
