// Classifies failed HTTP requests by what the caller can do about them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "common/base/util/error.h"

namespace om {

enum class Failure {
  kUnreachable,  // No libcurl, no such host, nobody listening, or a certificate that is not trusted.
  kBroken,       // The connection closed before the response was complete.
  kTimeout,
  kKey,  // The API key is missing or was refused.
  kQuota,
  kRateLimit,
  kServer,
  kNotFound,  // The path, model or file does not exist.
  kTooLong,   // The input is too long.
  kRejected,  // The server rejected the request for another reason.
  kMalformed  // The reply is not JSON, or too large.
};

// The message names the host and never contains an API key.
class EndpointError : public Error {
 public:
  EndpointError(Failure failure, std::string cause, std::string remedy = {},
                std::optional<std::string> rejected_parameter = {})
      : Error(std::move(cause), std::move(remedy)),
        failure_(failure),
        rejected_parameter_(std::move(rejected_parameter)) {}

  Failure failure() const { return failure_; }
  // Whether the server rejected the body of the request (status 400 or 422).
  bool is_bad_request() const { return rejected_parameter_.has_value(); }
  // Whether the server's error names that parameter of the request.
  bool blames(std::string_view parameter) const;

 private:
  Failure failure_;
  std::optional<std::string> rejected_parameter_;
};

// Interprets a response whose status is not 2xx. Knows the error formats of OpenAI, Google, Ollama and
// llama.cpp. `key_variable` names the variable that holds the key for `origin`, if there is one.
EndpointError failure_of(std::string_view origin, long status, std::string_view body,
                         std::string_view key_variable = {});

}  // namespace om
