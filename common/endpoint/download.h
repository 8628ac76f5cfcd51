// Fetching a public file, such as a model's weights.
#pragma once

#include <cstdint>
#include <string>

#include "common/endpoint/failure.h"
#include "common/endpoint/retry.h"
#include "common/os/platform.h"

namespace om {

// Makes `path` hold what `url` serves, whole and on disk, or leaves it as it was and throws EndpointError or
// SystemError. Follows redirects, though never from https to http, and sends no key. Returns the size.
std::uint64_t download(const std::string& url, const Path& path, std::uint64_t most_bytes,
                       const Retries& retries = {});

}  // namespace om
