#include "common/base/os/lock.h"

#include <fcntl.h>
#include <sys/file.h>

#include "common/base/os/files.h"

namespace om {

Lock Lock::acquire(const Path& path) { return take(path, LOCK_EX).value(); }

std::optional<Lock> Lock::try_acquire(const Path& path) { return take(path, LOCK_EX | LOCK_NB); }

std::optional<Lock> Lock::take(const Path& path, int operation) {
  for (;;) {
    make_directories(path.parent_path());
    File file(path, O_RDWR | O_CREAT);
    while (::flock(file.descriptor(), operation) != 0) {
      if (errno == EWOULDBLOCK) return std::nullopt;
      if (errno != EINTR) throw SystemError(path, "lock");
    }
    // If the file was deleted while we waited, other processes are locking a new one, so try again.
    if (const auto named = stamp_of(path); named && named->inode == file.stamp().inode) {
      return Lock(std::move(file));
    }
  }
}

}  // namespace om
