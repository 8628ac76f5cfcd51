// Looks a store and its surroundings over.
#pragma once

#include "common/setup/health/report.h"
#include "common/setup/install/installation.h"

namespace om::health {

// Whatever cannot be examined becomes one of the report's problems. Like any reader it may mend the index,
// and changes nothing else. It runs om-parse, to see what waits, and asks crontab and the like if they are on
// PATH, so it takes some tens of milliseconds at best.
Report examine(const setup::Installation& installation);

// Only the counts of turns and memories.
Report count(const setup::Installation& installation);

}  // namespace om::health
