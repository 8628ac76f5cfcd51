// A turn that came with a date far in the future. See onememory-records(5).
#pragma once

#include "common/store/records/turn.h"

namespace om {

// That date, in Unix seconds. The turn's own time is that of its arrival.
constexpr std::string_view kMisdatedField = "misdated";

// The time by which its words are weighed against others. Misdated turns keep their order among themselves,
// in the first weeks of 1970, so they outlast nothing that has a true date.
Time weighed_time(const Turn& turn);

}  // namespace om
