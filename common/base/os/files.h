// Operations on whole files and folders. Every failure throws SystemError.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/os/file.h"

namespace om {

std::string read_file(const Path& path);
std::optional<std::string> read_file_if_exists(const Path& path);

// Returns nullopt if there is no such file.
std::optional<Stamp> stamp_of(const Path& path);

enum class Durability {
  kSynced,  // Synced before returning. A power cut leaves the old file or the new one.
  kCache,   // Not synced. The reader must detect a file that a power cut left empty or damaged.
};

// Makes `path` hold exactly `contents`, with mode 0600, creating its folder if need be. A reader sees the
// old file or the new one, never a mixture. Of two concurrent writers the last wins, so hold a lock around
// read-modify-write.
void replace_file(const Path& path, std::string_view contents, Durability durability = Durability::kSynced);

// Creates `path` and the folders above it with mode 0700, durably. Returns whether `path` is new.
bool make_directories(const Path& path);

void sync_directory(const Path& path);

// Succeeds if the file does not exist.
void remove_file(const Path& path);

// Returns the sorted names in a folder, except those that start with a dot. A missing folder counts as empty.
std::vector<std::string> list_directory(const Path& path);

}  // namespace om
