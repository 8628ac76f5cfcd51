// Limits the size of a turn's branch, plan and error lines.
#pragma once

#include "common/store/records/turn.h"

namespace om::ingest {

// Call it after redaction, because part of a secret is not recognisable. Of a plan with too many steps, the
// earliest finished ones are dropped first, and then the last ones.
void limit_work(Turn& turn);

}  // namespace om::ingest
