#pragma once

#include "common/store/files/store.h"

namespace om {

// Lists the changes that the user has accepted on om-serve's page. Each line has a "memory" and a "time".
inline Path reviewed_file(const Store& store) { return store.local() / "reviewed.ndjson"; }

}  // namespace om
