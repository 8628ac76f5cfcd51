#include "tools/om-capture/record/outlet.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <thread>

#include "common/base/os/file.h"

namespace om::capture {
namespace {

constexpr int kTickMilliseconds = 100;
constexpr int kTicksToWait = 10;

}  // namespace

Outlet::Outlet(int descriptor) : descriptor_(descriptor) {
  struct stat status {};
  if (::fstat(descriptor_, &status) != 0) return;
  is_file_ = S_ISREG(status.st_mode);
  is_pipe_ = S_ISFIFO(status.st_mode);
}

bool Outlet::write(std::string_view bytes) {
  int ticks_left = kTicksToWait;
  while (!bytes.empty()) {
    // The descriptor is shared with other processes, so it must stay blocking. A pipe that polls as writable
    // accepts PIPE_BUF bytes without blocking.
    pollfd wanted{.fd = descriptor_, .events = POLLOUT};
    if (::poll(&wanted, 1, kTickMilliseconds) <= 0) {
      if (hurried_ && --ticks_left == 0) return false;
      continue;
    }
    const std::string_view piece = is_file_ ? bytes : bytes.substr(0, PIPE_BUF);
    const int failure = write_all(descriptor_, piece);
    if (failure == EPIPE) throw Error("nothing reads stdout any more");
    if (failure != 0) throw SystemError("stdout", "write to stdout", failure);
    bytes.remove_prefix(piece.size());
  }
  return true;
}

bool Outlet::has_reader() const {
  pollfd wanted{.fd = descriptor_, .events = POLLOUT};
  return ::poll(&wanted, 1, 0) >= 0 && (wanted.revents & (POLLERR | POLLHUP)) == 0;
}

bool Outlet::is_delivered() const {
  if (!is_pipe_) return has_reader();
  // Linux reports the bytes in a pipe through FIONREAD, and macOS through fstat().
  int unread = 0;
  struct stat status {};
  ::ioctl(descriptor_, FIONREAD, &unread);
  return ::fstat(descriptor_, &status) == 0 && status.st_size == 0 && unread == 0 && has_reader();
}

bool Outlet::await_delivery() const {
  if (is_file_) return true;
  constexpr std::chrono::milliseconds kTick(kTickMilliseconds);
  for (int tick = 0; tick < kTicksToWait && has_reader() && !is_delivered(); ++tick)
    std::this_thread::sleep_for(kTick);
  if (is_delivered()) std::this_thread::sleep_for(2 * kTick);
  return is_delivered();
}

}  // namespace om::capture
