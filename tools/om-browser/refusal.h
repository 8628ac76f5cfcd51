// The error for a request that is refused. Any other Error is answered with the code "failed".
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "common/base/util/error.h"

namespace om::browser {

// The codes tell the extension whether to send the request again. See om-browser(1).
constexpr std::string_view kInvalid = "invalid";
constexpr std::string_view kForbidden = "forbidden";
constexpr std::string_view kTooLarge = "too_large";
constexpr std::string_view kTooFrequent = "too_frequent";
constexpr std::string_view kUnknownExchange = "unknown_exchange";
constexpr std::string_view kFailed = "failed";

class Refusal : public Error {
 public:
  Refusal(std::string_view code, std::string cause, std::string remedy = {})
      : Error(std::move(cause), std::move(remedy)), code_(code) {}

  std::string_view code() const { return code_; }

 private:
  std::string_view code_;
};

}  // namespace om::browser
