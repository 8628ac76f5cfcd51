// A client for model servers that use OpenAI's JSON protocol. See onememory-models(7).
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "common/base/http/base_url.h"
#include "common/base/http/failure.h"
#include "common/base/http/retry.h"
#include "common/base/json/document.h"

namespace om {

// Not thread-safe.
class Endpoint {
 public:
  struct Limits {
    std::chrono::milliseconds timeout{600'000};  // For each attempt.
    Retries retries;
  };

  // Reads the API key, if any, from the variable url.key_variable(). Does not load libcurl or connect. Throws
  // EndpointError if OpenAI's key is missing, or if a key would cross a network unencrypted.
  Endpoint(BaseUrl url, Limits limits);

  const BaseUrl& url() const { return url_; }

  // Posts to a path such as "/embeddings". Returns a JSON object of at most kMaxRecordBytes, or throws
  // EndpointError. Does not follow redirects.
  json::Document post(std::string_view path, std::string_view json);

 private:
  BaseUrl url_;
  Limits limits_;
  std::string key_;
  std::optional<Transport> transport_;
};

}  // namespace om
