// SHA-256, for verifying downloaded models. It uses libmd, because om-grep links this library but not
// OpenSSL.
#pragma once

#include <string>
#include <string_view>

namespace om::embedding {

// Returns 64 lower-case hexadecimal digits.
std::string sha256(std::string_view bytes);

}  // namespace om::embedding
