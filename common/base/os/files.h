// Whole files and folders, by path. Every failure throws SystemError.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/os/file.h"

namespace om {

std::string read_file(const Path& path);
std::optional<std::string> read_file_if_exists(const Path& path);

// Nothing if there is no such file.
std::optional<Stamp> stamp_of(const Path& path);

enum class Durability {
  kSynced,  // On disk on return; after a power cut, the old file or the new one.
  kCache,   // Not synced: a power cut may leave it empty or damaged, which its reader must detect.
};

// Makes `path` hold exactly `contents`, with mode 0600, creating its folder if need be. A reader sees the
// old file or the new one, never a mixture. Of two concurrent writers the last wins, so hold a lock around
// read-modify-write.
void replace_file(const Path& path, std::string_view contents, Durability durability = Durability::kSynced);

// Creates `path` and the folders above it with mode 0700, durably. Returns whether `path` is new.
bool make_directories(const Path& path);

void sync_directory(const Path& path);

// A file that is already gone is no error.
void remove_file(const Path& path);

// The names in a folder, sorted, without those that start with a dot. A missing folder has none.
std::vector<std::string> list_directory(const Path& path);

}  // namespace om
