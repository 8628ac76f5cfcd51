// Percent-encoding, as in URLs.
#pragma once

#include <string>
#include <string_view>

#include "common/base/util/strings.h"

namespace om {

// Encodes every byte except ASCII letters, digits and the characters in `unescaped`.
inline std::string percent_encode(std::string_view text, std::string_view unescaped = "-._~") {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string encoded;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_plain = is_alnum(c) || contains(unescaped, {&c, 1});
    encoded += is_plain ? std::string{c} : std::string{'%', kDigits[byte / 16], kDigits[byte % 16]};
  }
  return encoded;
}

// A "%" that is not followed by two hexadecimal digits is kept.
inline std::string percent_decode(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    const auto byte = text.front() == '%' && text.size() >= 3
                          ? parse_integer<unsigned char>(text.substr(1, 2), 16)
                          : std::nullopt;
    decoded += byte ? static_cast<char>(*byte) : text.front();
    text.remove_prefix(byte ? 3 : 1);
  }
  return decoded;
}

}  // namespace om
