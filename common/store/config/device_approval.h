// config.json travels with a synced store, so whoever can write to any copy of it can change it. A setting
// that runs a command, or sends text off the machine, therefore counts only once this device has agreed to
// its value.
#pragma once

#include <string_view>

#include "common/store/config/config.h"
#include "common/store/files/store.h"

namespace om {

// A value that comes from the key's variable needs no agreement: the environment is this device's own.
bool is_allowed(const Store& store, std::string_view key, std::string_view value);

// Takes the place of any earlier value of that key.
void allow(const Store& store, std::string_view key, std::string_view value);

bool has_allowed_any(const Store& store, std::string_view key);
void disallow(const Store& store, std::string_view key);

// By its name, one that Ollama does not run itself but forwards to its hosted service.
bool is_cloud_model(std::string_view name);

}  // namespace om
