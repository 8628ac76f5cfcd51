// The keys under which the index finds the turns that met an error.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "common/base/text/error_lines.h"
#include "common/store/records/turn.h"

namespace om::index {

std::uint64_t error_key(std::string_view signature);

// The errors in the prompt that are indexed.
std::vector<StatedError> pasted_errors(const Turn& turn);

// One key for each different error that the user pasted or a command failed with.
std::vector<std::uint64_t> error_keys(const Turn& turn);

}  // namespace om::index
