// A model server that speaks OpenAI's protocol: JSON in, JSON out. See onememory-models(7).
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

// For one thread at a time.
class Endpoint {
 public:
  struct Patience {
    std::chrono::milliseconds timeout{600'000};  // For each attempt.
    Retries retries;
  };

  // Takes the key, if there is one, from url.key_variable(). Loads nothing and sends nothing. Throws
  // EndpointError if OpenAI's key is missing, or if a key would cross a network unencrypted.
  Endpoint(BaseUrl url, Patience patience);

  const BaseUrl& url() const { return url_; }

  // `path` is as in "/embeddings". Returns a JSON object of at most kMaxRecordBytes, or throws EndpointError.
  // Follows no redirect.
  json::Document post(std::string_view path, std::string_view json);

 private:
  BaseUrl url_;
  Patience patience_;
  std::string key_;
  std::optional<Transport> transport_;
};

}  // namespace om
