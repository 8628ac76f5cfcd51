// Many streamed ChatGPT chats over HTTP/2: both ends of them.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "tests/tools/om-capture/server.h"

namespace om::test {

constexpr std::string_view kLoadHost = "chatgpt.com";

struct Load {
  std::size_t chats = 1;
  std::size_t at_once = 1;
  std::size_t connections = 1;
  std::size_t events = 1;            // A word each, in a frame and a TLS record of its own.
  std::chrono::milliseconds gap{0};  // Before each event.
};

struct Route {
  Address address;
  Path root;
  std::string tunnel;  // What to ask the proxy at `address` for; empty if that is the server.
};

struct LoadResult {
  // How long an event took from the server to the client: the median for 0.5.
  double delay_ms(double quantile) const;

  std::vector<double> delays_ms;  // Sorted.
  std::size_t most_at_once = 0;   // Of the responses that had begun.
};

// The script for a Server.
void serve_load(Loop& loop, const Server::CallPointer& call);

// Throws unless every chat arrives whole.
LoadResult run_load(const Route& route, const Load& load);

}  // namespace om::test
