// Locates and names the store's backups.
#pragma once

#include <string>
#include <vector>

#include "common/base/util/time.h"
#include "common/store/config/config.h"
#include "common/store/files/store.h"

namespace om::memory {

struct Backup {
  Path file;
  Time time;  // Taken from the file name, which survives copying.
};

constexpr std::string_view kBackupPrefix = "onememory-";
constexpr std::string_view kBackupExtension = ".tar.gz";

// Returns the "backup.directory" setting, or else export/backups.
Path backup_directory(const Store& store, const Config& config);

// For example "onememory-2026-02-21T073721Z".
std::string backup_name(Time time);

// Returns the backups in `folder`, oldest first.
std::vector<Backup> list_backups(const Path& folder);

}  // namespace om::memory
