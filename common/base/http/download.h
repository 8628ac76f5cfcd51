// Downloads a public file, such as a model's weights.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "common/base/http/failure.h"
#include "common/base/http/retry.h"
#include "common/base/http/transport.h"
#include "common/base/os/platform.h"

namespace om {

struct Download {
  std::uint64_t size = 0;
  HttpHead head;  // The response to the URL itself, before any redirect.
};

// `total` is 0 if the server does not tell. `bytes` starts again from 0 if the request is retried.
using DownloadProgress = std::function<void(std::uint64_t bytes, std::uint64_t total)>;

// Saves what `url` serves as `path`, atomically and durably. On failure it throws EndpointError or
// SystemError and leaves `path` unchanged. Follows redirects, except from https to http, and sends no API
// key.
Download download(const std::string& url, const Path& path, std::uint64_t most_bytes,
                  const Retries& retries = {}, const DownloadProgress& progress = {});

}  // namespace om
