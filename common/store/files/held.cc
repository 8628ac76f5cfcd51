#include "common/store/files/held.h"

#include <algorithm>

#include "common/base/os/files.h"

namespace om {
namespace {

// A link is named for the file's inode and its path, with this in the place of each slash.
constexpr char kJoint = '+';

Path held_folder(const Store& store) { return store.local() / "held"; }

}  // namespace

void hold_against_sync(const WriteAccess& access, const Path& file) {
  const Store& store = access.store();
  const auto stamp = stamp_of(store.root() / ".stfolder") ? stamp_of(file) : std::nullopt;
  if (!stamp) return;
  std::string name = std::to_string(stamp->inode) + '/' + file.lexically_relative(store.root()).string();
  std::ranges::replace(name, '/', kJoint);
  make_directories(held_folder(store));
  std::error_code held_already;
  std::filesystem::create_hard_link(file, held_folder(store) / name, held_already);
}

std::vector<HeldFile> held_files(const Store& store) {
  std::vector<HeldFile> files;
  for (const std::string& name : list_directory(held_folder(store))) {
    std::string path = name.substr(name.find(kJoint) + 1);
    std::ranges::replace(path, kJoint, '/');
    files.push_back({held_folder(store) / name, store.root() / path});
  }
  return files;
}

}  // namespace om
