#pragma once

#include "common/store/files/store.h"

namespace om {

// The changes to memories that the user has kept on the page: a line each, with "memory" and "time".
inline Path reviewed_file(const Store& store) { return store.local() / "reviewed.ndjson"; }

}  // namespace om
