// Gemini CLI runs no hook and no MCP server in a folder that the user has not trusted, and does not say so.
#pragma once

#include "common/setup/install/entries.h"

namespace om::setup {

// Whether the client would run our hooks and server in `folder`. Throws Error if its settings cannot be
// parsed.
bool trusts_folder(const Client& client, const Path& folder);

}  // namespace om::setup
