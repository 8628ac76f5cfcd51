// The MCP servers in Codex's config.toml. Edits are made by whole lines, so every other line stays as it is,
// and each is checked by parsing the result. All throw Error, with the line but no file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/setup/install/clients.h"

namespace om::setup {

std::vector<Server> toml_servers(std::string_view text);

// Whether the server has `enabled = false`.
bool is_toml_server_off(std::string_view text, const std::string& name);

// Appends the server's table, or changes the command in the one that is there.
std::string with_toml_server(std::string_view text, const Server& server);

// Adds to the variables that Codex passes on to a server that is there.
std::string with_toml_variables(std::string_view text, const Server& server, const Words& variables);

// Takes out the tables below the server's too.
std::string without_toml_server(std::string_view text, const std::string& name);

}  // namespace om::setup
