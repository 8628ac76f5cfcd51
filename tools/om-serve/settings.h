// om-serve's settings. Each function throws Error for an invalid value.
#pragma once

#include <chrono>
#include <string_view>

#include "common/base/http/url.h"
#include "common/store/config/config.h"

namespace om::serve {

// Parses "ADDR:PORT", which must be a loopback address.
Address loopback_address(std::string_view text);

Address configured_address(const Config& config);
std::chrono::milliseconds configured_timeout(const Config& config);

}  // namespace om::serve
