// Where the store's backups are, and what they are called.
#pragma once

#include <string>
#include <vector>

#include "common/base/util/time.h"
#include "common/store/config/config.h"
#include "common/store/files/store.h"

namespace om::memory {

struct Backup {
  Path file;
  Time time;  // By its name, which copying does not change.
};

constexpr std::string_view kBackupPrefix = "onememory-";
constexpr std::string_view kBackupExtension = ".tar.gz";

// "backup.directory", or else export/backups.
Path backup_directory(const Store& store, const Config& config);

// "onememory-2026-02-21T073721Z".
std::string backup_name(Time time);

// The files that have such a name, oldest first.
std::vector<Backup> list_backups(const Path& folder);

}  // namespace om::memory
