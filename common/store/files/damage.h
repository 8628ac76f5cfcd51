// Helpers for stored lines that are damaged or have a newer format.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "common/base/os/platform.h"
#include "common/base/util/error.h"

namespace om {

// Normally returns just `line`. If damage has removed a newline, splits the line where each record starts, so
// that the record after a damaged one is not lost.
std::vector<std::string_view> split_records(std::string_view line);

// Whether a record, even a truncated one, has a newer format than this version knows. Writers must not change
// or delete such a record.
bool has_newer_format(std::string_view record);
// Returns the message for such a record.
Problem newer_format_in(const Path& file, std::uint64_t line = 0);

}  // namespace om
