// Handles dates in the future, which come from a wrong clock. See onememory-store(5).
//
// A turn that arrives with such a date is stored under the present time. If it was further ahead than any
// time zone explains, it is also marked as misdated. A record that is already stored with a future date, as
// after a sync, keeps it; readers detect that by comparing with latest_valid_time().
#pragma once

#include <string_view>

#include "common/store/records/turn.h"

namespace om {

// Returns the latest time that a record can have now, allowing a minute for clocks that differ. If our own
// clock shows a date before OneMemory existed, it is the wrong one, and every time is valid.
Time latest_valid_time();

// The field that marks a misdated turn. It holds the date that the turn arrived with, in Unix seconds.
constexpr std::string_view kMisdatedField = "misdated";

// Marks a turn that was said at an unknown time before `seen` in the same way.
void mark_undated(Turn& turn, Time seen);
bool is_misdated(const Turn& turn);

// Returns the time that decides which of two statements is newer. This is normally the turn's own time.
// Misdated turns are mapped, in order, to the first weeks of 1970, so any correctly dated turn is newer.
Time ordering_time(const Turn& turn);

}  // namespace om
