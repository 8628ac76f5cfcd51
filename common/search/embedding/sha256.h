// SHA-256, by which the hub's files are known. It is libmd's, since om-grep links this folder and no OpenSSL.
#pragma once

#include <string>
#include <string_view>

namespace om::embedding {

// In 64 lower-case digits.
std::string sha256(std::string_view bytes);

}  // namespace om::embedding
