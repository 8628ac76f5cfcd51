// --env: the variables that send a shell's programs through the proxy.
#pragma once

#include <string>

#include "common/base/util/diagnostics.h"
#include "common/store/files/store.h"
#include "tools/om-capture/settings.h"

namespace om::capture {

// Returns `export` lines and writes the certificate bundle that they name. Warns about variables that it
// leaves unchanged.
std::string shell_exports(const Store& store, const Settings& settings, Diagnostics& diagnostics);

}  // namespace om::capture
