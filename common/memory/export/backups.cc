#include "common/memory/export/backups.h"

#include <fmt/core.h>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"

namespace om::memory {

Path backup_directory(const Store& store, const Config& config) {
  const std::string chosen = config.text("backup.directory").value_or("");
  return chosen.empty() ? store.exports() / "backups" : store.root() / expand_home(chosen);
}

std::string backup_name(Time time) {
  std::string date = format_time(std::chrono::floor<std::chrono::seconds>(time));
  std::erase(date, ':');  // tar would read the text before a colon as a host name.
  return std::string(kBackupPrefix) + date;
}

std::vector<Backup> list_backups(const Path& folder) {
  std::vector<Backup> backups;
  for (const std::string& name : list_directory(folder)) {
    std::string_view date = name;
    if (name.size() != backup_name(Time()).size() + kBackupExtension.size() || !consume(date, kBackupPrefix))
      continue;
    const auto time =
        parse_time(fmt::format("{}:{}:{}", date.substr(0, 13), date.substr(13, 2), date.substr(15, 3)));
    if (time && name == backup_name(*time).append(kBackupExtension))
      backups.push_back({folder / name, *time});
  }
  return backups;
}

}  // namespace om::memory
