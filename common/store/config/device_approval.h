// Records which sensitive settings the user has approved on this device.
//
// config.json is synced, so anyone who can write to one copy of the store can change it. A setting that runs
// a command or sends text off the machine therefore takes effect only after its value is approved here.
#pragma once

#include <string_view>

#include "common/store/config/config.h"
#include "common/store/files/store.h"

namespace om {

// Whether `value` is approved for `key`. A value from the key's environment variable needs no approval,
// because the environment is not synced.
bool is_allowed(const Store& store, std::string_view key, std::string_view value);

// Approves `value`, replacing any value that was approved for `key` before.
void allow(const Store& store, std::string_view key, std::string_view value);

bool has_allowed_value(const Store& store, std::string_view key);
void disallow(const Store& store, std::string_view key);

// Whether the name is that of a model which Ollama forwards to its hosted service instead of running it
// locally.
bool is_cloud_model(std::string_view name);

}  // namespace om
