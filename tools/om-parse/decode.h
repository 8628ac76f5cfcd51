// Streams that decompress gzip and zstd, and convert UTF-16 to UTF-8.
#pragma once

#include <cstdint>

#include "tools/om-parse/input.h"

namespace om::parse {

// Returns the decoded stream if `input` starts with one of these formats, or else null. `input` must outlive
// the result.
Stream decode(Input& input);

// Whether the compression ratio is so high that the data is probably a decompression bomb.
bool expands_too_far(std::uint64_t packed, std::uint64_t unpacked);
// Throws the Error for data that expands too far.
[[noreturn]] void refuse_expansion();

}  // namespace om::parse
