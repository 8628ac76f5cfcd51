// When to try a request again, and after how long: as OpenAI's own clients do.
#pragma once

#include <chrono>
#include <functional>

#include "common/base/http/transport.h"

namespace om {

struct Retries {
  int most = 2;                                     // After the first attempt.
  std::chrono::milliseconds first_wait{500};        // Doubles each time, unless the server names a wait.
  std::chrono::milliseconds longest_wait{120'000};  // Told to wait longer, we give up.
};

// Calls `attempt` until it returns. It leaves the head of any reply in its argument, and throws
// EndpointError. Rate limits, server errors and broken connections are tried again; others come out at once.
void with_retries(const Retries& retries, const std::function<void(HttpHead&)>& attempt);

}  // namespace om
