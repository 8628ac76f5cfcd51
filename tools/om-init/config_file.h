// Edits one section of config.json, and leaves the rest of the file as it is.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "common/store/files/store.h"

namespace om::init {

// The names of settings, with their values as JSON. An empty value removes the setting.
using SettingChanges = std::vector<std::pair<std::string, std::string>>;

// Returns `text` as a JSON string, or "" if it is empty.
std::string text_value(std::string_view text);

// Throws Error unless `config` is blank or a JSON object. A section that becomes empty is removed.
std::string config_with(const std::string& config, const std::string& section, const SettingChanges& changes);

void change_config(const Store& store, const std::string& section, const SettingChanges& changes);

}  // namespace om::init
