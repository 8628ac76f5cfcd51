// Streams that undo what was done to a text on its way to the disk: gzip, zstd, UTF-16.
#pragma once

#include <cstdint>

#include "tools/om-parse/input.h"

namespace om::parse {

// What is under such a layer, if `input` starts with one; else null. `input` must outlive the result.
Stream decode(Input& input);

// Whether `unpacked` bytes out of `packed` is more than any honest archive holds.
bool expands_too_far(std::uint64_t packed, std::uint64_t unpacked);
// Throws the Error that names that limit.
[[noreturn]] void refuse_expansion();

}  // namespace om::parse
