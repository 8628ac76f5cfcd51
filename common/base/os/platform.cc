#include "common/base/os/platform.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>
#if defined(__APPLE__)
#include <mach-o/dyld.h>
#endif

#include <array>
#include <cstdlib>

#include "common/base/os/files.h"
#include "common/base/os/socket.h"
#include "common/base/util/error.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS's headers lack it.

namespace om {

std::optional<std::string> environment(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::vector<std::string> all_variables() {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) variables.emplace_back(*variable);
  return variables;
}

Path home_directory() {
  if (const auto home = environment("HOME")) return *home;
  throw Error("HOME is not set", "set HOME, or name the store with --store DIR");
}

std::string expand_home(std::string_view path) {
  if (path != "~" && !path.starts_with("~/")) return std::string(path);
  return home_directory().string().append(path.substr(1));
}

Path application_settings_directory() {
  if (kIsMacOs) return home_directory() / "Library/Application Support";
  if (const auto chosen = environment("XDG_CONFIG_HOME")) return *chosen;
  return home_directory() / ".config";
}

Path own_executable() {
  std::error_code unknown;
#if defined(__APPLE__)
  std::array<char, 4096> name{};
  auto size = static_cast<std::uint32_t>(name.size());
  return ::_NSGetExecutablePath(name.data(), &size) == 0 ? std::filesystem::canonical(name.data(), unknown)
                                                         : Path();
#else
  return std::filesystem::read_symlink("/proc/self/exe", unknown);
#endif
}

std::string machine_identity() {
#if defined(__APPLE__)
  // Use the hardware UUID, because a Mac's host name changes with the network.
  std::array<unsigned char, 16> id{};
  const timespec wait{.tv_sec = 1, .tv_nsec = 0};
  if (::gethostuuid(id.data(), &wait) == 0) return {id.begin(), id.end()};
#else
  if (::access("/etc/machine-id", R_OK) == 0) {
    if (std::string id = read_file("/etc/machine-id"); !id.empty()) return id;
  }
#endif
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  return name.data();
}

int sync_to_medium(int descriptor) {
#if defined(__APPLE__)
  if (::fcntl(descriptor, F_FULLFSYNC) == 0) return 0;  // Fails on network file systems.
#endif
  return ::fsync(descriptor);
}

int sync_file_system(int descriptor) {
#if defined(__linux__)
  return ::syncfs(descriptor);
#else
  ::sync();
  return sync_to_medium(descriptor);
#endif
}

void keep_alive(int socket, int seconds) {
#if defined(__APPLE__)
  constexpr int kIdleOption = TCP_KEEPALIVE;
#else
  constexpr int kIdleOption = TCP_KEEPIDLE;
#endif
  const int enabled = 1;
  ::setsockopt(socket, SOL_SOCKET, SO_KEEPALIVE, &enabled, sizeof enabled);
  ::setsockopt(socket, IPPROTO_TCP, kIdleOption, &seconds, sizeof seconds);
  ::setsockopt(socket, IPPROTO_TCP, TCP_KEEPINTVL, &seconds, sizeof seconds);
}

std::int64_t modified_nanoseconds(const struct stat& status) {
#if defined(__APPLE__)
  const timespec time = status.st_mtimespec;
#else
  const timespec time = status.st_mtim;
#endif
  // Wraps after the year 2262, which is harmless in a value that is only compared.
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000U +
                                   static_cast<std::uint64_t>(time.tv_nsec));
}

}  // namespace om
