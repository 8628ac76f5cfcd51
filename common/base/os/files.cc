#include "common/base/os/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

#include "common/base/os/draft.h"

namespace om {
namespace {

Path folder_of(const Path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

bool is_missing(int code) { return code == ENOENT || code == ENOTDIR; }

// An empty folder may have been created by a process that was killed before it synced the parent.
void sync_name_if_empty(const Path& folder) {
  std::error_code unknown;
  if (std::filesystem::is_empty(folder, unknown) && !unknown && ::access((folder / "..").c_str(), R_OK) == 0)
    sync_directory(folder / "..");
}

struct CloseDirectory {
  void operator()(DIR* directory) const { ::closedir(directory); }
};

}  // namespace

std::string read_file(const Path& path) { return File::open_to_read(path).read_rest(); }

std::optional<std::string> read_file_if_exists(const Path& path) {
  auto file = File::open_if_exists(path);
  if (!file) return std::nullopt;
  return file->read_rest();
}

std::optional<Stamp> stamp_of(const Path& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) == 0) return Stamp::from(status);
  if (is_missing(errno)) return std::nullopt;
  throw SystemError(path, "examine");
}

void replace_file(const Path& path, std::string_view contents, Durability durability) {
  const Path folder = folder_of(path);
  if (!make_directories(folder) && durability == Durability::kSynced) sync_name_if_empty(folder);
  Draft draft(path);
  draft.file().write(contents);
  draft.commit(durability);
}

bool make_directories(const Path& path) {
  if (stamp_of(path / ".")) return false;
  const Path parent = folder_of(path);
  if (parent != path && !make_directories(parent)) sync_name_if_empty(parent);
  const bool made = ::mkdir(path.c_str(), 0700) == 0;
  if (!made && errno != EEXIST) throw SystemError(path, "create the folder");
  // Sync even if another process created the folder, because that process may not have synced yet.
  sync_directory(parent);
  return made;
}

void sync_directory(const Path& path) {
  const File folder(path, O_RDONLY | O_DIRECTORY);
  // Some network and FUSE file systems cannot sync a folder, and return EINVAL.
  if (sync_to_medium(folder.descriptor()) != 0 && errno != EINVAL)
    throw SystemError(path, "write to the disk");
}

void remove_file(const Path& path) {
  if (::unlink(path.c_str()) != 0 && !is_missing(errno)) throw SystemError(path, "remove");
}

std::vector<std::string> list_directory(const Path& path) {
  std::vector<std::string> names;
  const std::unique_ptr<DIR, CloseDirectory> directory(::opendir(path.c_str()));
  if (!directory) {
    if (is_missing(errno)) return names;
    throw SystemError(path, "list the folder");
  }
  while (const dirent* entry = ::readdir(directory.get())) {
    if (entry->d_name[0] != '.') names.emplace_back(entry->d_name);
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace om
