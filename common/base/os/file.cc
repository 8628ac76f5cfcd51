#include "common/base/os/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace om {
namespace {

std::string remedy_for(int code) {
  switch (code) {
    case ENOSPC:
    case EDQUOT:
      return "free some space on that disk and run the command again; what was stored before is safe";
    case EFBIG: return "raise the limit on file size (ulimit -f) and run the command again";
    case EROFS: return "mount the file system for writing, or name another store with --store DIR";
    case EACCES:
    case EPERM:
      return "check the owner and mode of that path and of the folders above it (ls -ld; chmod u+rwX)";
    case ENOENT: return "check the spelling of the path";
    case ENOTDIR: return "a file is in the place of one of the path's folders: move it, or use another path";
    case EISDIR: return "name a file, not a folder";
    case EMFILE: return "raise the limit on open files (ulimit -n)";
    default: return {};
  }
}

template <typename Call>
auto retry_if_interrupted(Call call) {
  for (;;) {
    const auto result = call();
    if (result >= 0 || errno != EINTR) return result;
  }
}

int open_descriptor(const Path& path, int flags) {
  return retry_if_interrupted([&] { return ::open(path.c_str(), flags | O_CLOEXEC, 0600); });
}

// The parent process may have given us a non-blocking pipe, as Node does.
void wait_until_ready(int descriptor, short event) {
  pollfd watched{.fd = descriptor, .events = event};
  retry_if_interrupted([&] { return ::poll(&watched, 1, -1); });
}

}  // namespace

SystemError::SystemError(const Path& path, std::string_view action, int code)
    : Error({.file = path.string(),
             .cause = fmt::format("cannot {}: {}", action, std::strerror(code)),
             .remedy = remedy_for(code)}),
      code_(code) {}

Stamp Stamp::from(const struct stat& status) {
  return {static_cast<std::uint64_t>(status.st_size), modified_nanoseconds(status), status.st_ino};
}

File::File(Path path, int flags) : path_(std::move(path)), descriptor_(open_descriptor(path_, flags)) {
  if (descriptor_ < 0) throw SystemError(path_, (flags & O_ACCMODE) == O_RDONLY ? "read" : "write");
}

File File::open_to_read(const Path& path) { return {path, O_RDONLY}; }

std::optional<File> File::open_if_exists(const Path& path) {
  const int descriptor = open_descriptor(path, O_RDONLY);
  if (descriptor >= 0) return adopt(descriptor, path);
  if (errno == ENOENT || errno == ENOTDIR) return std::nullopt;
  throw SystemError(path, "read");
}

File File::standard_input() {
  const int descriptor = ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3);
  if (descriptor < 0) throw SystemError("stdin", "read");
  return adopt(descriptor, "stdin");
}

File File::adopt(int descriptor, Path name) {
  File file;
  file.descriptor_ = descriptor;
  file.path_ = std::move(name);
  return file;
}

File::File(File&& other) noexcept
    : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(path_, other.path_);
  std::swap(descriptor_, other.descriptor_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

Stamp File::stamp() const {
  struct stat status {};
  if (::fstat(descriptor_, &status) != 0) throw SystemError(path_, "examine");
  return Stamp::from(status);
}

void File::wait_for_input() const { wait_until_ready(descriptor_, POLLIN); }

std::size_t File::read_some(char* buffer, std::size_t size) {
  for (;;) {
    const ssize_t count = retry_if_interrupted([&] { return ::read(descriptor_, buffer, size); });
    if (count >= 0) return static_cast<std::size_t>(count);
    if (errno != EAGAIN) throw SystemError(path_, "read");
    wait_until_ready(descriptor_, POLLIN);
  }
}

std::string File::read_rest() {
  std::string bytes(std::max<std::size_t>(stamp().size + 1, 512), '\0');
  std::size_t filled = 0;
  while (const std::size_t count = read_some(bytes.data() + filled, bytes.size() - filled)) {
    filled += count;
    if (filled == bytes.size()) bytes.resize(2 * filled);
  }
  bytes.resize(filled);
  return bytes;
}

std::string File::read_at(std::uint64_t offset, std::size_t size) const {
  std::string bytes(size, '\0');
  std::size_t filled = 0;
  while (filled < size) {
    const ssize_t count = retry_if_interrupted([&] {
      return ::pread(descriptor_, bytes.data() + filled, size - filled, static_cast<off_t>(offset + filled));
    });
    if (count < 0) throw SystemError(path_, "read");
    if (count == 0) break;
    filled += static_cast<std::size_t>(count);
  }
  bytes.resize(filled);
  return bytes;
}

void File::seek(std::uint64_t offset) {
  if (::lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET) < 0) throw SystemError(path_, "seek");
}

void File::write(std::string_view bytes) {
  if (const int code = write_all(descriptor_, bytes)) throw SystemError(path_, "write", code);
}

void File::truncate(std::uint64_t size) {
  if (::ftruncate(descriptor_, static_cast<off_t>(size)) != 0) throw SystemError(path_, "truncate");
}

void File::sync() {
  if (sync_to_medium(descriptor_) != 0) throw SystemError(path_, "write to the disk");
}

int write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count =
        retry_if_interrupted([&] { return ::write(descriptor, bytes.data(), bytes.size()); });
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno == EAGAIN) {
      wait_until_ready(descriptor, POLLOUT);
    } else {
      return errno;
    }
  }
  return 0;
}

}  // namespace om
