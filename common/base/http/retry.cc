#include "common/base/http/retry.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <thread>

#include "common/base/http/failure.h"
#include "common/base/util/strings.h"
#include "common/base/util/time.h"

namespace om {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr int kMostDoublings = 4;

bool is_transient(Failure failure, const HttpHead& head) {
  if (failure == Failure::kQuota) return false;
  if (const std::string_view told = head.header("x-should-retry"); !told.empty()) return told == "true";
  return failure == Failure::kRateLimit || failure == Failure::kServer || failure == Failure::kBroken;
}

std::optional<Seconds> wait_named_in(const HttpHead& head) {
  if (const auto milliseconds = parse_double(head.header("retry-after-ms")))
    return Seconds(*milliseconds / 1000);
  const std::string after(head.header("retry-after"));
  if (const auto seconds = parse_double(after)) return Seconds(*seconds);
  if (const auto date = parse_http_date(after))
    return Seconds(static_cast<double>(*date)) - Seconds(now().time_since_epoch());
  return std::nullopt;
}

Seconds backoff(const Retries& retries, int failures) {
  std::random_device random;
  const double jitter = std::uniform_real_distribution(0.75, 1.0)(random);
  return retries.first_wait * std::ldexp(jitter, std::min(failures, kMostDoublings));
}

}  // namespace

void with_retries(const Retries& retries, const std::function<void(HttpHead&)>& attempt) {
  for (int failures = 0;; ++failures) {
    HttpHead head;
    try {
      attempt(head);
      return;
    } catch (const EndpointError& error) {
      if (failures >= retries.most || !is_transient(error.failure(), head)) throw;
      const auto named = wait_named_in(head);
      const Seconds wait = named && named->count() > 0 ? *named : backoff(retries, failures);
      if (wait > retries.longest_wait) throw;
      std::this_thread::sleep_for(wait);
    }
  }
}

}  // namespace om
