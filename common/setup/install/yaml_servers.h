// Reads and edits the MCP servers in the config.yaml of Goose and of Continue. Edits insert or delete whole
// lines, so the other lines stay as they are, and each result is parsed again to check that. All functions
// throw Error, with the line but no file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/setup/install/entries.h"

namespace om::setup {

std::vector<Server> yaml_servers(const ServerSettings& format, std::string_view text);

// Adds the server's entry, or changes the command in the one that is there.
std::string with_yaml_server(const ServerSettings& format, std::string_view text, const Server& server);

// Deletes the entry. If with_yaml_server() added it, this restores the original text.
std::string without_yaml_server(const ServerSettings& format, std::string_view text, const std::string& name);

}  // namespace om::setup
