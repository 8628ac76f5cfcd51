// An exclusive lock between processes. It is a kernel lock, so it is released when a process is killed.
#pragma once

#include <optional>
#include <utility>

#include "common/base/os/file.h"

namespace om {

// Held until destroyed. Not recursive: a second Lock on a path waits for the first, even in one thread.
class Lock {
 public:
  // Both create the file and its folder if need be.
  static Lock acquire(const Path& path);
  static std::optional<Lock> try_acquire(const Path& path);

 private:
  explicit Lock(File file) : file_(std::move(file)) {}
  static std::optional<Lock> take(const Path& path, int operation);

  File file_;
};

}  // namespace om
