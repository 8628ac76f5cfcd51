#include "common/store/files/sync_links.h"

#include <algorithm>

#include "common/base/os/files.h"

namespace om {
namespace {

// A link is named "<inode>/<path in the store>", with each slash replaced by this character.
constexpr char kSeparator = '+';

Path links_folder(const Store& store) { return store.local() / "held"; }

}  // namespace

void link_before_append(const WriteAccess& access, const Path& file) {
  const Store& store = access.store();
  const auto stamp = stamp_of(store.root() / ".stfolder") ? stamp_of(file) : std::nullopt;
  if (!stamp) return;
  std::string name = std::to_string(stamp->inode) + '/' + file.lexically_relative(store.root()).string();
  std::ranges::replace(name, '/', kSeparator);
  make_directories(links_folder(store));
  std::error_code already_linked;
  std::filesystem::create_hard_link(file, links_folder(store) / name, already_linked);
}

std::vector<SyncLink> sync_links(const Store& store) {
  std::vector<SyncLink> files;
  for (const std::string& name : list_directory(links_folder(store))) {
    std::string path = name.substr(name.find(kSeparator) + 1);
    std::ranges::replace(path, kSeparator, '/');
    files.push_back({links_folder(store) / name, store.root() / path});
  }
  return files;
}

}  // namespace om
