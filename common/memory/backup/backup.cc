#include "common/memory/backup/backup.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "common/base/os/draft.h"
#include "common/memory/backup/purge.h"
#include "common/memory/backup/tar.h"
#include "common/memory/export/backups.h"
#include "common/store/files/drafts.h"
#include "common/store/files/record_files.h"
#include "common/store/records/future_dates.h"

namespace om::memory {
namespace {

constexpr std::size_t kFewestEarlier = 3;

class Packer {
 public:
  Packer(const Store& store, TarWriter& tar) : store_(store), tar_(tar) {}

  // Adds entries in order of name, so cortex/ comes before the record files that it is derived from. Even
  // while other processes write, the archive then has the journal lines for each of its memories.
  void add_folder(const Path& folder, const std::string& name) {
    const auto stamp = stamp_of(folder);
    // Symbolic links are followed, since a folder may be on another disk. No folder is entered twice.
    if (!stamp || !entered_.insert(std::filesystem::canonical(folder)).second) return;
    tar_.add({name + '/', stamp->modified});
    std::set<Path> paths(std::filesystem::directory_iterator(folder), {});
    for (const Backup& backup : list_backups(folder)) paths.erase(backup.file);
    for (const Path& path : paths) {
      const std::string entry = path.filename().string();
      const std::string inner = fmt::format("{}/{}", name, entry);
      if (std::filesystem::is_directory(path)) {
        if (path != store_.local() && !entry.starts_with('.')) add_folder(path, inner);
      } else if (std::filesystem::is_regular_file(path) &&
                 !(entry.starts_with('.') && entry.ends_with(".tmp"))) {
        if (auto file = File::open_if_exists(path)) tar_.add_file(inner, *file);
      }
    }
  }

 private:
  const Store& store_;
  TarWriter& tar_;
  std::set<Path> entered_;
};

// Leaves out backups dated in the future by a wrong clock. They neither count as the newest nor get deleted.
std::vector<Backup> past_backups(const Path& folder) {
  std::vector<Backup> backups = list_backups(folder);
  std::erase_if(backups, [](const Backup& backup) { return backup.time > latest_valid_time(); });
  return backups;
}

// A read-only store cannot be locked, and needs no lock because nothing changes it.
std::optional<Lock> lock_if_writable(const Store& store, std::string_view name) {
  try {
    return Lock::acquire(store.lock_file(name));
  } catch (const SystemError& error) {
    if (!error.is_denial()) throw;
    return std::nullopt;
  }
}

void write_archive(const Store& store, const Path& path, const std::string& top) {
  Draft draft(path);
  TarWriter tar(draft.file());
  Packer(store, tar).add_folder(store.root(), top);
  tar.finish();
  draft.commit();
}

}  // namespace

BackupReport back_up(const Store& store, const Path& folder, double keep_days,
                     std::optional<Time> unless_since) {
  const auto is_due = [&] {
    const std::vector<Backup> backups = past_backups(folder);
    return !unless_since || backups.empty() || backups.back().time < *unless_since;
  };
  if (!is_due() || (turn_files(store).empty() && journal_files(store).empty())) return {};
  // These locks block dreams and purges, but not tools that only append.
  const std::optional<Lock> no_purge = lock_if_writable(store, "backup");
  const std::optional<Lock> no_dream = lock_if_writable(store, "dream");
  if (!is_due()) return {};
  const Time time = now();
  const std::string name = backup_name(time);
  BackupReport report{folder / (name + std::string(kBackupExtension))};
  make_directories(folder);
  if (no_purge) note_backup_folder(store, folder);
  remove_drafts(folder, kBackupPrefix);
  write_archive(store, report.written, name);

  std::vector<Backup> earlier = past_backups(folder);
  std::erase_if(earlier, [&](const Backup& backup) { return backup.file == report.written; });
  earlier.resize(earlier.size() - std::min(earlier.size(), kFewestEarlier));
  for (const Backup& backup : earlier) {
    const std::chrono::duration<double, std::chrono::days::period> age = time - backup.time;
    if (keep_days == 0 || age.count() <= keep_days) continue;
    remove_file(backup.file);
    report.deleted.push_back(backup.file);
  }
  return report;
}

}  // namespace om::memory
