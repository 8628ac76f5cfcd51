// Both ends of a chat through om-capture: a client, and a model's API on loopback.
#pragma once

#include <string>

#include "tests/support/sandbox.h"

namespace om::test {

class Chats {
 public:
  // Writes the config that routes the proxy to it.
  explicit Chats(const Sandbox& box);

  static std::vector<std::string> proxy_command() { return {"om-capture", "--listen", "127.0.0.1:0"}; }
  // Waits for the proxy to listen. Throws if it ends instead.
  void connect_to(Process& proxy);

  // One exchange, whose turn has `words` for both its texts. Throws if the proxy dies before it is asked.
  void say(const std::string& words) const;

  // What the spool holds, as a proxy that starts and ends cleanly prints it.
  std::string drain_spool();

  // What the proxy said before it listened.
  std::string complaints;

 private:
  const Sandbox& box_;
  File service_;
  std::uint16_t proxy_port_ = 0;
};

}  // namespace om::test
