#include "common/os/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <memory>

namespace om {
namespace {

Path folder_of(const Path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

bool is_missing(int code) { return code == ENOENT || code == ENOTDIR; }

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
  static std::atomic<unsigned> serial = 0;
  const Path folder = folder_of(path);
  const Path draft = folder / fmt::format(".{}.{}-{}.tmp", path.filename().string(), ::getpid(), serial++);
  make_directories(folder);
  try {
    File file(draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW);
    file.write(contents);
    if (durability == Durability::kSynced) file.sync();
    if (std::rename(draft.c_str(), path.c_str()) != 0) throw SystemError(path, "write");
  } catch (const SystemError& error) {
    ::unlink(draft.c_str());
    throw SystemError(path, "write", error.code());
  }
  if (durability == Durability::kSynced) sync_directory(folder);
}

bool make_directories(const Path& path) {
  if (stamp_of(path / ".")) return false;
  const Path parent = folder_of(path);
  if (parent != path && !stamp_of(parent)) make_directories(parent);
  const bool made = ::mkdir(path.c_str(), 0700) == 0;
  if (!made && errno != EEXIST) throw SystemError(path, "create the folder");
  // Also when another process was first: it may not have come this far yet.
  sync_directory(parent);
  return made;
}

void sync_directory(const Path& path) {
  const File folder(path, O_RDONLY | O_DIRECTORY);
  // Some network and FUSE file systems cannot sync a folder, and say EINVAL.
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
