#include "tools/om-parse/walk.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <deque>
#include <memory>
#include <set>

#include "common/base/os/file.h"
#include "common/base/util/hash.h"
#include "tools/om-parse/stop.h"

namespace om::parse {
namespace {

using FileIdentity = std::pair<dev_t, ino_t>;

FileIdentity identity_of(const struct stat& status) { return {status.st_dev, status.st_ino}; }

bool is_root(const struct stat& status) {
  static const FileIdentity root = [] {
    struct stat of_root {};
    ::stat("/", &of_root);
    return identity_of(of_root);
  }();
  return identity_of(status) == root;
}

Error refusal_of_root() {
  return Error({.file = "/",
                .cause = "refusing to search the whole file system",
                .remedy = "name the folder that holds the history, or none to read the usual places"});
}

// Closing a database's "-shm" file would drop the locks that SQLite holds on it for another thread.
bool is_never_opened(std::string_view name) {
  return name.ends_with("-shm") || name == "." || name == ".." || name == ".git" || name == "node_modules" ||
         name == ".venv";
}

// Without a final slash, so that one file has one name however its folder was spelled.
std::string absolute_name(const Path& path) {
  std::error_code ignored;
  const Path full = std::filesystem::absolute(path, ignored);
  // Only the file system knows where ".." leads from a link.
  const bool climbs = full.native().find("..") != std::string::npos;
  std::string name =
      (climbs ? std::filesystem::weakly_canonical(full, ignored) : full.lexically_normal()).string();
  if (name.size() > 1 && name.ends_with('/')) name.pop_back();
  return name;
}

std::uint64_t mix_stamp(const struct stat& status, std::uint64_t seed) {
  const Stamp stamp = Stamp::from(status);
  const std::array numbers{stamp.size, static_cast<std::uint64_t>(stamp.modified), stamp.inode};
  return hash({reinterpret_cast<const char*>(numbers.data()), sizeof numbers}, seed);
}

}  // namespace

struct Walk::Search {
  const Source* source = nullptr;
  const Place* place = nullptr;
  std::size_t prefix = 0;  // The length of the place's path, with a slash.
  std::deque<std::string> folders;
  std::set<FileIdentity> entered;

  bool wants(std::string_view path) const {
    return place->wants == nullptr || place->wants(path.substr(prefix));
  }
  Standing standing() const { return place->shared ? Standing::kPassing : Standing::kExpected; }
};

void Walk::add(const std::vector<Place>& places, const Source* source) {
  Search search{.source = source};
  for (const Place& place : places) {
    const std::string path = absolute_name(place.path);
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0) {
      if (errno != ENOENT && errno != ENOTDIR) diagnostics_.warning(SystemError(path, "examine").problem());
    } else if (S_ISREG(status.st_mode)) {
      add_file(path, status, source, Standing::kExpected);
    } else if (is_root(status)) {
      diagnostics_.error(refusal_of_root().problem());
    } else if (S_ISDIR(status.st_mode) && search.entered.insert(identity_of(status)).second) {
      search.place = &place;
      search.prefix = path.size() + 1;
      for (search.folders = {path + '/'}; !search.folders.empty(); search.folders.pop_front()) {
        enter(search.folders.front(), search);
      }
    }
  }
}

bool Walk::add_named(const std::string& path, const Source* source) {
  if (path == "-") {
    found.push_back({.path = path, .source = source, .standing = Standing::kNamed});
    return false;
  }
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) throw SystemError(path, "read");
  if (is_root(status)) throw refusal_of_root();
  if (!S_ISDIR(status.st_mode)) {
    add_file(absolute_name(path), status, source, Standing::kNamed);
    return false;
  }
  if (::access(path.c_str(), R_OK | X_OK) != 0) throw SystemError(path, "list the folder");
  add({{.path = path, .shared = true}}, source);
  return true;
}

void Walk::enter(const std::string& folder, Search& search) {
  throw_if_stopped();
  const std::unique_ptr<DIR, int (*)(DIR*)> directory(::opendir(folder.c_str()), ::closedir);
  if (!directory) {
    if (errno != ENOENT) diagnostics_.warning(SystemError(folder, "list the folder").problem());
    return;
  }
  while (const dirent* entry = ::readdir(directory.get())) {
    if (is_never_opened(entry->d_name)) continue;
    std::string path = folder + entry->d_name;
    if (entry->d_type == DT_REG && !search.wants(path)) continue;
    struct stat status {};
    // NOLINTNEXTLINE(clang-analyzer-unix.StdCLibraryFunctions): an open directory has a descriptor.
    if (::fstatat(::dirfd(directory.get()), entry->d_name, &status, 0) != 0)
      continue;  // Gone, or a dead link.
    if (S_ISREG(status.st_mode)) {
      if (entry->d_type == DT_REG || search.wants(path)) {
        add_file(std::move(path), status, search.source, search.standing());
      }
    } else if (S_ISDIR(status.st_mode) && !is_root(status)) {
      path += '/';
      if (search.wants(path) && search.entered.insert(identity_of(status)).second) {
        search.folders.push_back(std::move(path));
      }
    }
  }
}

void Walk::add_file(std::string path, const struct stat& status, const Source* source, Standing standing) {
  std::uint64_t stamp = mix_stamp(status, 0);
  for (const Source* candidate : source != nullptr ? std::span(&source, 1) : all_sources()) {
    if (candidate->companions != nullptr) stamp += candidate->companions(path);
  }
  // A database's newest rows may be in its write-ahead log alone.
  if (source == nullptr || source->database.read != nullptr) {
    struct stat log {};
    if (::stat((path + "-wal").c_str(), &log) == 0 && log.st_size > 0) stamp = mix_stamp(log, stamp);
  }
  found.push_back({std::move(path), source, standing, static_cast<std::uint64_t>(status.st_size),
                   modified_nanoseconds(status), stamp});
}

}  // namespace om::parse
