// Compression, which only tests need.
#pragma once

#include <string>
#include <string_view>

#include "common/base/compression/decompressor.h"

namespace om::test {

std::string compress(Compression compression, std::string_view text);

}  // namespace om::test
