// The process's environment, and the calls that differ between Linux and macOS.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace om {

using Path = std::filesystem::path;

#if defined(__APPLE__)
constexpr bool kIsMacOs = true;
#else
constexpr bool kIsMacOs = false;
#endif

// Returns an environment variable. An empty variable counts as unset.
std::optional<std::string> environment(const std::string& name);

// Returns every environment variable as "NAME=value".
std::vector<std::string> all_variables();

// Returns $HOME, and throws Error if it is unset. The password file is deliberately not used, so a process
// with a cleared environment can never reach a real home folder.
Path home_directory();

// Replaces a leading "~" with $HOME, for paths that no shell has expanded, such as --store=~/x or a setting.
std::string expand_home(std::string_view path);

// Returns the folder for desktop programs' settings: $XDG_CONFIG_HOME, or Library/Application Support.
Path application_settings_directory();

// Returns the path of the running executable with links resolved, or an empty path if it is unknown.
Path own_executable();

// Returns a string that identifies this machine. It is not secret, and may change in containers.
std::string machine_identity();

// Like fsync(), but also flushes the drive's cache on macOS. Returns 0, or -1 with errno set.
int sync_to_medium(int descriptor);

// Syncs the whole file system that holds the descriptor, which is faster than syncing thousands of files.
int sync_file_system(int descriptor);

std::int64_t modified_nanoseconds(const struct stat& status);

}  // namespace om
