// Streams that undo what was done to a text on its way to the disk: gzip, zstd, UTF-16.
#pragma once

#include <cstdint>
#include <optional>

#include "tools/om-parse/input.h"

namespace om::parse {

// If `input` starts with such a layer, what is under it. `input` must outlive the result.
std::optional<Input> decode(Input& input);

// Throws Error if `unpacked` bytes out of `packed` is more than any honest archive holds.
void check_expansion(std::uint64_t packed, std::uint64_t unpacked);

}  // namespace om::parse
