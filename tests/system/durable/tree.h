// An in-memory copy of a folder and everything under it.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "common/base/os/platform.h"

namespace om::test {

struct Node {
  std::filesystem::perms mode{};
  std::string bytes;
  bool operator==(const Node&) const = default;
};

// Keyed by relative path. Folder names end in "/".
using Tree = std::map<std::string, Node>;

Tree read_tree(const Path& folder);

// Makes `folder` match `tree`. Files that already match are not touched, and so keep their Stamp.
void write_tree(const Tree& tree, const Path& folder);

}  // namespace om::test
