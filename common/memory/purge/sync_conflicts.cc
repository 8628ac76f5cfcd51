#include "common/memory/purge/sync_conflicts.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <unordered_set>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"
#include "common/store/files/append.h"
#include "common/store/files/record_files.h"
#include "common/store/files/sync_links.h"

namespace om::memory {
namespace {

void merge_copy(const Path& copy, const Path& own) {
  const auto stamp = stamp_of(copy);
  const std::string ours = read_file_if_exists(own).value_or("");
  const std::string theirs = read_file_if_exists(copy).value_or("");
  std::unordered_set<std::string_view> known{""};
  for (const std::string_view line : split(ours, '\n')) known.insert(trim(line));
  std::string lines;
  for (const std::string_view line : split(theirs, '\n')) {
    if (known.insert(trim(line)).second) lines.append(line).append("\n");
  }
  if (!lines.empty()) append_lines(own, lines);
  if (stamp_of(copy) == stamp) remove_file(copy);
}

// Returns whether the path was accessible to other users.
bool restrict_path(const Path& path) {
  struct stat status {};
  if (::lstat(path.c_str(), &status) != 0 || S_ISLNK(status.st_mode) || (status.st_mode & 077U) == 0)
    return false;
  ::chmod(path.c_str(), status.st_mode & 0700U);
  return true;
}

}  // namespace

void merge_conflict_copies(const WriteAccess& access) {
  const Store& store = access.store();
  const auto merge_among = [&](const Path& folder, const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      const std::size_t mark = name.find(".sync-conflict-");
      if (mark == std::string::npos) continue;
      const Path own = folder / (name.substr(0, mark) + ".ndjson");
      if (own.stem() == access.device()) merge_copy(folder / name, own);
    }
  };
  merge_among(store.hippocampus(), turn_files(store));
  merge_among(store.journal(), journal_files(store));
  for (const auto& [link, original] : sync_links(store)) {
    stamp_of(link) == stamp_of(original) ? remove_file(link) : merge_copy(link, original);
  }
}

void restrict_permissions(const WriteAccess& access) {
  namespace fs = std::filesystem;
  const Store& store = access.store();
  const std::array synced{store.config(), store.hippocampus(), store.journal(), store.amygdala(),
                          store.dreamlog()};
  std::vector<Path> ours{store.cortex(), store.working_memory(), store.exports(), store.local()};
  ours.insert(ours.end(), synced.begin(), synced.end());
  std::error_code unreadable;
  // Git may have created files at any depth, so in a repository check every synced file.
  const bool has_git = fs::exists(store.root() / ".git", unreadable);
  for (const Path& path : ours) {
    if (!restrict_path(path) && !(has_git && std::ranges::count(synced, path) != 0)) continue;
    for (fs::recursive_directory_iterator entry(path, unreadable), end; entry != end;
         entry.increment(unreadable))
      restrict_path(entry->path());
  }
  // Leave the root alone if it also holds other files, as a home folder would.
  const std::vector<std::string> names = list_directory(store.root());
  const auto is_ours = [&](const std::string& name) {
    return name.starts_with("config.") || std::ranges::count(ours, store.root() / name) != 0;
  };
  if (std::ranges::all_of(names, is_ours)) restrict_path(store.root() / ".");
}

}  // namespace om::memory
