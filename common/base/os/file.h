// An open file. Every failure throws a SystemError that names the path and, for common errors, a remedy.
#pragma once

#include <cerrno>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "common/base/os/platform.h"
#include "common/base/util/error.h"

namespace om {

class SystemError : public Error {
 public:
  // The message is "path: cannot <action>: <strerror>".
  SystemError(const Path& path, std::string_view action, int code = errno);
  int code() const { return code_; }
  bool is_denial() const { return code_ == EACCES || code_ == EPERM || code_ == EROFS; }

 private:
  int code_;
};

// The fields of stat() that show whether a file has changed.
struct Stamp {
  std::uint64_t size = 0;
  std::int64_t modified = 0;  // Nanoseconds since 1970.
  std::uint64_t inode = 0;

  static Stamp from(const struct stat& status);
  bool operator==(const Stamp&) const = default;
};

class File {
 public:
  // `flags` are those of open(2). New files get mode 0600, and no child process inherits the descriptor.
  File(Path path, int flags);
  static File open_to_read(const Path& path);
  static std::optional<File> open_if_exists(const Path& path);
  // Returns a duplicate of descriptor 0, named "stdin".
  static File standard_input();
  // Takes ownership of `descriptor`. `name` is used in messages.
  static File adopt(int descriptor, Path name);

  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  const Path& path() const { return path_; }
  int descriptor() const { return descriptor_; }
  Stamp stamp() const;

  // Waits until a read would not block.
  void wait_for_input() const;
  // Calls read(2) once and returns the number of bytes read, which is 0 only at the end of the file.
  std::size_t read_some(char* buffer, std::size_t size);
  std::string read_rest();
  // Returns fewer than `size` bytes only at the end of the file. Does not move the file position.
  std::string read_at(std::uint64_t offset, std::size_t size) const;
  void seek(std::uint64_t offset);

  void write(std::string_view bytes);
  void truncate(std::uint64_t size);
  // Makes the written data survive a power cut. A new file's name also needs sync_directory().
  void sync();

 private:
  File() = default;

  Path path_;
  int descriptor_ = -1;
};

// Writes all of `bytes`, waiting if the descriptor is non-blocking. Returns 0 or the errno.
int write_all(int descriptor, std::string_view bytes);

}  // namespace om
