// Retries failed requests, with the same policy as OpenAI's own clients.
#pragma once

#include <chrono>
#include <functional>

#include "common/base/http/transport.h"

namespace om {

struct Retries {
  int most = 2;                               // Not counting the first attempt.
  std::chrono::milliseconds first_wait{500};  // Doubles each time, unless the server specifies a wait.
  // If the server asks for a longer wait, the request fails.
  std::chrono::milliseconds longest_wait{120'000};
};

// Calls `attempt` until it succeeds. `attempt` stores the head of any response in its argument, and throws
// EndpointError on failure. Rate limits, server errors and broken connections are retried; other errors are
// rethrown at once.
void with_retries(const Retries& retries, const std::function<void(HttpHead&)>& attempt);

}  // namespace om
