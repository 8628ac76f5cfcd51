// Changing one section of config.json. All else in the file stays as it is.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "common/store/files/store.h"

namespace om::init {

// Names, each with its value as JSON. An empty value takes the setting out.
using SettingChanges = std::vector<std::pair<std::string, std::string>>;

// `text` as a value of those: empty if it is.
std::string text_value(std::string_view text);

// Throws Error unless `config` is blank or a JSON object. A section that is left empty goes.
std::string config_with(const std::string& config, const std::string& section, const SettingChanges& changes);

void change_config(const Store& store, const std::string& section, const SettingChanges& changes);

}  // namespace om::init
