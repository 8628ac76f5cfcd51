// The paths within a store, and the lock for writing to it. See onememory-store(5).
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "common/base/os/lock.h"
#include "common/base/os/platform.h"

namespace om {

// Only computes paths, and touches no file. Readers treat a missing store as an empty one.
class Store {
 public:
  explicit Store(Path root) : root_(std::move(root)) {}

  // Returns the store at `chosen` if that is not empty, else at $ONEMEMORY_HOME, else at ~/.onememory.
  static Store locate(const std::string& chosen);

  const Path& root() const { return root_; }
  Path config() const { return root_ / "config.json"; }
  Path hippocampus() const { return root_ / "hippocampus"; }
  Path journal() const { return root_ / "journal"; }
  Path amygdala() const { return root_ / "amygdala"; }
  Path dreamlog() const { return root_ / "dreamlog"; }
  Path cortex() const { return root_ / "cortex"; }
  Path working_memory() const { return root_ / "working-memory"; }
  Path exports() const { return root_ / "export"; }
  Path local() const { return root_ / "local"; }
  Path spool() const { return local() / "spool"; }
  Path index() const { return local() / "index"; }

  // Returns the path of the lock with that name.
  Path lock_file(std::string_view name) const { return local() / "locks" / name; }

 private:
  Path root_;
};

// Holds the store's write lock, which covers turns, journal, memories, index and checkpoints. A function that
// takes a WriteAccess assumes that no other process is writing. Hold it for one batch, and never while
// waiting for input.
class WriteAccess {
 public:
  // Waits for other writers, and creates the store if necessary.
  explicit WriteAccess(const Store& store);

  // For a reader that wants to update the index. Returns nullopt if the store is locked, missing or
  // read-only.
  static std::optional<WriteAccess> if_free(const Store& store);

  const Store& store() const { return store_; }

  // Returns the device id, which names the files that this machine appends to. It is random, and is replaced
  // when the store is found on another machine or at another path, so that two copies never append to the
  // same file.
  std::string device() const;

 private:
  WriteAccess(Store store, Lock lock) : store_(std::move(store)), lock_(std::move(lock)) {}

  Store store_;
  Lock lock_;
};

}  // namespace om
