// --env: the variables that send a shell's programs through the proxy.
#pragma once

#include <optional>
#include <string>

#include "common/base/diagnostics.h"
#include "common/store/store.h"
#include "tools/om-capture/settings.h"

namespace om::capture {

// Where this store's proxy listens, if one is running.
std::optional<wire::Address> running_address(const Store& store);

// Lines of `export`. Writes the bundle of roots that they name, and warns of what it leaves alone.
std::string shell_exports(const Store& store, const Settings& settings, Diagnostics& diagnostics);

}  // namespace om::capture
