// A folder with all below it, in memory.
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

// By path from the folder. That of a folder ends in "/".
using Tree = std::map<std::string, Node>;

Tree read_tree(const Path& folder);

// Makes `folder` hold just that. What is right already is not touched, and keeps its stamp.
void plant(const Tree& tree, const Path& folder);

}  // namespace om::test
