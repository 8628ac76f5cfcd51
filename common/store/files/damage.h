// What can still be told of stored text that this version cannot read as it stands.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "common/base/os/platform.h"
#include "common/base/util/error.h"

namespace om {

// Just `line`, unless damage has taken a newline away: then its pieces, each from the start of a record to
// the start of the next. So the record after a damaged one is not lost with it.
std::vector<std::string_view> records_on(std::string_view line);

// Whether a record, whole or torn, says that it has a later format than this version knows. No writer may
// change or remove such a one.
bool has_newer_format(std::string_view record);
// What to tell the user of it.
Problem newer_format_in(const Path& file, std::uint64_t line = 0);

}  // namespace om
