// Reads and edits the MCP servers in Codex's config.toml. Edits replace whole lines, so the other lines stay
// as they are, and each result is parsed again to check that. All functions throw Error, with the line but no
// file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/setup/install/entries.h"

namespace om::setup {

std::vector<Server> toml_servers(std::string_view text);

// Whether the server has `enabled = false`.
bool is_toml_server_off(std::string_view text, const std::string& name);

// Appends the server's table, or changes the command in the one that is there.
std::string with_toml_server(std::string_view text, const Server& server);

// Adds `variables` to those that Codex passes on to an existing server.
std::string with_toml_variables(std::string_view text, const Server& server, const Words& variables);

// Deletes the server's table and its subtables.
std::string without_toml_server(std::string_view text, const std::string& name);

}  // namespace om::setup
