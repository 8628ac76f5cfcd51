// The process's surroundings, and all that differs between Linux and macOS. No other file tests for the
// system.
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

// An empty variable counts as unset.
std::optional<std::string> environment(const std::string& name);

// The whole environment, each as "NAME=value".
std::vector<std::string> all_variables();

// $HOME. Throws Error if it is unset: the password file is not asked, so a cleared environment can never
// reach a real home folder.
Path home_directory();

// Replaces a leading "~" with $HOME. No shell does that for --store=~/x, a config file or a crontab's
// variable.
std::string expand_home(std::string_view path);

// Where desktop programs keep their settings: $XDG_CONFIG_HOME, or Library/Application Support.
Path application_settings_directory();

// The file that this process runs, with links resolved; empty if the system does not say.
Path own_executable();

// Tells this machine from others. Not secret, and not always stable: containers change it.
std::string machine_identity();

// fsync() that reaches the medium, which on macOS takes another call. Returns 0, or -1 with errno.
int sync_to_medium(int descriptor);

// The same for all that was written to the descriptor's file system: quicker than syncing thousands of files.
int sync_file_system(int descriptor);

std::int64_t modified_nanoseconds(const struct stat& status);

}  // namespace om
