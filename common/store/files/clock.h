// Dates that cannot be true, because some clock was wrong.
#pragma once

#include "common/base/util/time.h"

namespace om {

// The latest time that a record can have by now, with a little room for clocks that differ. A clock that
// shows a day before OneMemory was written is itself the wrong one, and then no date is doubted.
inline Time horizon() {
  using namespace std::chrono;
  const Time present = now();
  return present < sys_days(2026y / January / 1) ? Time::max() : present + minutes(1);
}

}  // namespace om
