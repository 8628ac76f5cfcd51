// The plugins that om-init writes for agents without hooks. Their source is in plugins/.
#pragma once

#include <string>
#include <string_view>

#include "common/setup/install/clients.h"
#include "common/setup/install/installation.h"
#include "common/setup/install/receipt.h"

namespace om::setup {

// Returns the client's plugin as one self-contained JavaScript module.
std::string plugin_text(const Client& client, const Installation& installation);

// Returns the om-grep command that a plugin runs, or nothing if `text` is not one of our plugins.
Words plugin_command(std::string_view text);

// Whether `text` still starts with the comment that allows om-init to replace and delete it.
bool is_managed_plugin(std::string_view text);

// Returns where this store's plugin is or belongs: onememory.js, unless another store has that name.
Path plugin_file(const Client& client, const Installation& installation, const Receipt& receipt);

}  // namespace om::setup
