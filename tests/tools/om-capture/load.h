// A client and a server for many concurrent streamed ChatGPT chats over HTTP/2.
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
  std::size_t events = 1;            // Each is one word, in its own frame and TLS record.
  std::chrono::milliseconds gap{0};  // The delay before each event.
};

struct Route {
  Address address;
  Path root;
  std::string tunnel;  // The CONNECT target if `address` is a proxy; empty if it is the server.
};

struct LoadResult {
  // Returns a quantile of the time that events took from server to client; 0.5 is the median.
  double delay_ms(double quantile) const;

  std::vector<double> delays_ms;  // Sorted.
  std::size_t most_at_once = 0;   // The most responses that were in progress at once.
};

// The script for a Server.
void serve_load(Loop& loop, const Server::CallPointer& call);

// Throws unless every chat arrives complete.
LoadResult run_load(const Route& route, const Load& load);

}  // namespace om::test
