// Why a request to another machine failed, in terms of what the caller can do about it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "common/base/util/error.h"

namespace om {

enum class Failure {
  kUnreachable,  // No libcurl, no such host, nobody listening, or a certificate that is not trusted.
  kBroken,       // The connection ended in mid-exchange.
  kTimeout,
  kKey,  // Missing or refused.
  kQuota,
  kRateLimit,
  kServer,
  kNotFound,  // The path, the model or the file.
  kTooLong,   // The input: send less.
  kRejected,  // Any other fault of the request.
  kMalformed  // The reply is not JSON, or too large.
};

// Its message names the host, and never holds a key.
class EndpointError : public Error {
 public:
  EndpointError(Failure failure, std::string cause, std::string remedy = {},
                std::optional<std::string> complaint = {})
      : Error(std::move(cause), std::move(remedy)), failure_(failure), complaint_(std::move(complaint)) {}

  Failure failure() const { return failure_; }
  // Whether the server found fault with the body of the request, whether or not it said what.
  bool is_bad_request() const { return complaint_.has_value(); }
  // Whether the server named that parameter of the request as the one at fault.
  bool blames(std::string_view parameter) const;

 private:
  Failure failure_;
  std::optional<std::string> complaint_;
};

// Reads a reply whose status is not 2xx, as OpenAI, Google, Ollama and llama.cpp word them. `key_variable` is
// where a key for `origin` is looked for, if anywhere.
EndpointError failure_of(std::string_view origin, long status, std::string_view body,
                         std::string_view key_variable = {});

}  // namespace om
