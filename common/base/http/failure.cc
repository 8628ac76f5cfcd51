#include "common/base/http/failure.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/base/json/document.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"

namespace om {
namespace {

constexpr std::size_t kQuotedCharacters = 200;

// llama.cpp sends the last of these with status 500, which would otherwise be retried.
constexpr std::string_view kTooLongMarkers[] = {"exceed_context_size",    "context_length_exceeded",
                                                "maximum context",        "context length",
                                                "max_tokens_per_request", "too large to process"};

}  // namespace

bool EndpointError::blames(std::string_view parameter) const {
  return rejected_parameter_ && contains(*rejected_parameter_, parameter);
}

EndpointError failure_of(std::string_view origin, long status, std::string_view body,
                         std::string_view key_variable) {
  const json::Document document(body);
  // Google wraps its error in an array.
  const json::Value error = (document.root().is_array() ? document.root()[0] : document.root())["error"];
  const std::string_view message = error["message"].str(error.str());
  const std::string signs =
      to_lower(fmt::format("{} {} {}", error["type"].str(), error["code"].str(), message));

  std::string cause = fmt::format("{} answered {}", origin, status);
  // The message of a 401 quotes part of the key, so it is not shown.
  if (!message.empty() && status != 401)
    cause += ": " + abbreviate(printable_line(message), kQuotedCharacters);

  if (status == 402 || contains(signs, "insufficient_quota") || contains(signs, "credit_balance_exhausted"))
    return {Failure::kQuota, fmt::format("the quota at {} is exhausted", origin),
            "add credit to the account"};
  if (status == 401 || status == 403) {
    return {Failure::kKey, cause,
            key_variable.empty() ? "" : fmt::format("set {} to a key that it accepts", key_variable)};
  }
  if (status == 429) return {Failure::kRateLimit, cause, "try again later"};
  if (status == 413 || std::ranges::any_of(kTooLongMarkers, [&](auto sign) { return contains(signs, sign); }))
    return {Failure::kTooLong, cause};
  if (status >= 500 || status == 408 || status == 409) return {Failure::kServer, cause, "try again later"};
  if (status == 404) return {Failure::kNotFound, cause, "check the URL and the model's name"};
  if (status != 400 && status != 422) return {Failure::kRejected, cause};
  // Gateways drop "param" but keep the message.
  return {Failure::kRejected, cause, {}, std::string(error["param"].str(message))};
}

}  // namespace om
