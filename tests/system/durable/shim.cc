// A preloaded library that intercepts a tool's file calls, and asks the test's Disk before each change under
// $HOME.
#include "tests/system/durable/shim.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>

namespace om::test::shim {
namespace {

bool is_watched(const Call& call) {
  const std::string_view path = call.path.data();
  const char* home = std::getenv("HOME");
  const bool is_relative = call.descriptor < 0 && !path.starts_with('/');
  return std::string_view(program_invocation_short_name).starts_with("om-") && home != nullptr &&
         (is_relative || path.starts_with(home));
}

// `perform(divisor)` makes the real call. A write is shortened to 1/divisor of its bytes.
template <typename Perform>
long intercept(Call call, Perform perform) {
  if (!is_watched(call)) return perform(1);
  call.boot = static_cast<int>(std::strtol(std::getenv(kBootVariable), nullptr, 10));
  call.process = ::getpid();
  sockaddr_un address{.sun_family = AF_UNIX};
  std::strncpy(address.sun_path + 1, std::getenv(kSocketVariable), sizeof address.sun_path - 2);
  const int disk = ::socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
  Reply reply = Reply::kDie;
  if (::connect(disk, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0) {
    ::send(disk, &call, sizeof call, MSG_NOSIGNAL);
    while (::recv(disk, &reply, sizeof reply, 0) < 0 && errno == EINTR) continue;
  }

  long result = reply == Reply::kRefuse ? -1 : 0;
  errno = ENOSPC;
  if (reply == Reply::kProceed) result = perform(1);
  if (reply == Reply::kWriteHalf || reply == Reply::kWriteHalfAndDie) result = perform(2);
  if (reply == Reply::kDie || reply == Reply::kWriteHalfAndDie) ::raise(SIGKILL);
  const int reason = errno;
  ::shutdown(disk, SHUT_RDWR);  // A child that another thread has just forked may hold a copy.
  ::close(disk);
  errno = reason;
  return result;
}

Call on_descriptor(Action action, int descriptor) {
  Call call{.action = action, .descriptor = descriptor};
  std::array<char, 32> link{};
  std::snprintf(link.data(), link.size(), "/proc/self/fd/%d", descriptor);
  if (::readlink(link.data(), call.path.data(), call.path.size() - 1) < 0) call.path[0] = '\0';
  return call;
}

Call on_name(Action action, const char* path) {
  Call call{.action = action, .descriptor = -1};
  std::strncpy(call.path.data(), path, call.path.size() - 1);
  return call;
}

template <typename... Arguments>
int ask(const Call& call, long number, Arguments... arguments) {
  return static_cast<int>(intercept(call, [&](std::size_t) { return ::syscall(number, arguments...); }));
}

}  // namespace

// The asm labels give these the C library's names at link time, so they need not match the headers'
// declarations.
int open_file(const char* path, int flags, ...) __asm__("open");
long write_bytes(int descriptor, const void* bytes, std::size_t size) __asm__("write");
long write_bytes_at(int descriptor, const void* bytes, std::size_t size, off_t offset) __asm__("pwrite");
int truncate_file(int descriptor, off_t size) __asm__("ftruncate");
int make_folder(const char* path, mode_t mode) __asm__("mkdir");
int rename_file(const char* from, const char* to) __asm__("rename");
int unlink_in(int folder, const char* path, int flags) __asm__("unlinkat");
int unlink_file(const char* path) __asm__("unlink");
int remove_folder(const char* path) __asm__("rmdir");
int remove_either(const char* path) __asm__("remove");
int sync_file(int descriptor) __asm__("fsync");
int sync_data(int descriptor) __asm__("fdatasync");
int sync_all(int descriptor) __asm__("syncfs");

int open_file(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = (flags & O_CREAT) != 0 ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  const bool creates = (flags & O_CREAT) != 0 && ::access(path, F_OK) != 0;
  if (!creates && (flags & O_TRUNC) == 0)
    return static_cast<int>(::syscall(SYS_openat, AT_FDCWD, path, flags, mode));
  return ask(on_name(creates ? Action::kCreate : Action::kTruncate, path), SYS_openat, AT_FDCWD, path, flags,
             mode);
}

long write_bytes(int descriptor, const void* bytes, std::size_t size) {
  return intercept(on_descriptor(Action::kWrite, descriptor), [&](std::size_t divisor) {
    return ::syscall(SYS_write, descriptor, bytes, size / divisor);
  });
}

long write_bytes_at(int descriptor, const void* bytes, std::size_t size, off_t offset) {
  return intercept(on_descriptor(Action::kWrite, descriptor), [&](std::size_t divisor) {
    return ::syscall(SYS_pwrite64, descriptor, bytes, size / divisor, offset);
  });
}

int truncate_file(int descriptor, off_t size) {
  return ask(on_descriptor(Action::kTruncate, descriptor), SYS_ftruncate, descriptor, size);
}

int make_folder(const char* path, mode_t mode) {
  return ask(on_name(Action::kCreate, path), SYS_mkdirat, AT_FDCWD, path, mode);
}

int rename_file(const char* from, const char* to) {
  return ask(on_name(Action::kRename, to), SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, 0);
}

int unlink_in(int folder, const char* path, int flags) {
  if (::faccessat(folder, path, F_OK, AT_SYMLINK_NOFOLLOW) != 0) return -1;
  return ask(on_name(Action::kRemove, path), SYS_unlinkat, folder, path, flags);
}

int unlink_file(const char* path) { return unlink_in(AT_FDCWD, path, 0); }
int remove_folder(const char* path) { return unlink_in(AT_FDCWD, path, AT_REMOVEDIR); }

int remove_either(const char* path) {
  return unlink_file(path) == 0 ? 0 : errno == EISDIR ? remove_folder(path) : -1;
}

int sync_file(int descriptor) { return ask(on_descriptor(Action::kSync, descriptor), SYS_fsync, descriptor); }
int sync_data(int descriptor) {
  return ask(on_descriptor(Action::kSync, descriptor), SYS_fdatasync, descriptor);
}
int sync_all(int descriptor) {
  return ask(on_descriptor(Action::kSyncAll, descriptor), SYS_syncfs, descriptor);
}

}  // namespace om::test::shim
