#include "tests/system/durable/tree.h"

#include <fcntl.h>

#include "common/base/os/files.h"

namespace om::test {

Tree read_tree(const Path& folder) {
  Tree tree;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    const std::string name = entry.path().native().substr(folder.native().size() + 1);
    const bool is_folder = entry.is_directory();
    tree[is_folder ? name + '/' : name] = {entry.status().permissions(),
                                           is_folder ? "" : read_file(entry.path())};
  }
  return tree;
}

void write_tree(const Tree& tree, const Path& folder) {
  const Tree there = read_tree(folder);
  for (const auto& [name, node] : there) {
    if (!tree.contains(name)) std::filesystem::remove_all(folder / name);
  }
  for (const auto& [name, node] : tree) {
    if (const auto old = there.find(name); old != there.end() && old->second == node) continue;
    if (name.ends_with('/')) {
      std::filesystem::create_directory(folder / name);
    } else {
      File(folder / name, O_WRONLY | O_CREAT | O_TRUNC).write(node.bytes);
    }
    std::filesystem::permissions(folder / name, node.mode);
  }
}

}  // namespace om::test
