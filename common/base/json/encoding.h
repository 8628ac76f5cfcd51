// Tells UTF-16, in which Windows saves text, from the UTF-8 that JSON must be in.
#pragma once

#include <bit>
#include <optional>
#include <string_view>

namespace om::json {

// The byte order, if a text that starts like this is UTF-16. Without a byte order mark, that shows in the
// zero bytes of the ASCII that every format starts with.
constexpr std::optional<std::endian> utf16_order(std::string_view start) {
  if (start.starts_with("\xFF\xFE")) return std::endian::little;
  if (start.starts_with("\xFE\xFF")) return std::endian::big;
  start = start.substr(0, 8);
  if (start.size() < 4) return std::nullopt;
  const bool is_big = start[0] == '\0';
  for (std::size_t at = 0; at < start.size(); ++at) {
    if ((start[at] == '\0') != (at % 2 == (is_big ? 0 : 1))) return std::nullopt;
  }
  return is_big ? std::endian::big : std::endian::little;
}

}  // namespace om::json
