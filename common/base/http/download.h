// Fetching a public file, such as a model's weights.
#pragma once

#include <cstdint>
#include <string>

#include "common/base/http/failure.h"
#include "common/base/http/retry.h"
#include "common/base/http/transport.h"
#include "common/base/os/platform.h"

namespace om {

struct Download {
  std::uint64_t size = 0;
  HttpHead head;  // Of the URL itself, before any redirect.
};

// Makes `path` hold what `url` serves, whole and on disk, or leaves it as it was and throws EndpointError or
// SystemError. Follows redirects, though never from https to http, and sends no key.
Download download(const std::string& url, const Path& path, std::uint64_t most_bytes,
                  const Retries& retries = {});

}  // namespace om
