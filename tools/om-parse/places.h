// Helpers for finding the histories of agents that share a folder layout.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tools/om-parse/source.h"

namespace om::parse {

// $XDG_DATA_HOME, or ~/.local/share. Most agents use it on macOS too.
Path data_directory();

// Adds a place for `name` in each subfolder of `folder`. That costs one stat() for each subfolder, where
// walking `folder` would also have to list them all.
void add_in_each(std::vector<Place>& places, const Path& folder, std::string_view name,
                 bool (*wants)(std::string_view) = nullptr);

// The existing "User" folders of VS Code, its variants and forks, and their remote servers.
std::vector<Path> vscode_folders();

// The root folders of the projects that the store has turns of.
std::vector<Path> known_projects(const Store& store);

// Returns the path in a file: or vscode-remote: URI, or "" for any other.
std::string path_in_uri(std::string_view uri);

}  // namespace om::parse
