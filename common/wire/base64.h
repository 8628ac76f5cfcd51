// Decodes the bodies that a HAR file or the browser extension holds as base64.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace om::wire {

// Returns nothing unless `text` is padded base64.
std::optional<std::string> decode_base64(std::string_view text);

}  // namespace om::wire
