// Checks a store, its sources, the assistants and the schedule, for om-status.
#pragma once

#include "common/setup/health/report.h"
#include "common/setup/install/installation.h"

namespace om::health {

// A check that fails is reported as a problem. This may repair the index, and changes nothing else. It runs
// om-parse to count unread turns, and commands such as crontab, so it takes at least tens of milliseconds.
Report examine(const setup::Installation& installation);

// Returns a report with only the counts of turns and memories.
Report count(const setup::Installation& installation);

}  // namespace om::health
