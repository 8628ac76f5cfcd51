// om-serve's keys in the config. Each function throws Error for a wrong value.
#pragma once

#include <chrono>
#include <string_view>

#include "common/base/http/url.h"
#include "common/store/config/config.h"

namespace om::serve {

// "ADDR:PORT", which must be on this machine.
Address loopback_address(std::string_view text);

Address configured_address(const Config& config);
std::chrono::milliseconds configured_timeout(const Config& config);

}  // namespace om::serve
