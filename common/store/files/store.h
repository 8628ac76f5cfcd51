// Where things are in a store. See onememory-store(5).
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "common/base/os/lock.h"
#include "common/base/os/platform.h"

namespace om {

// Only names: making one touches no file, and to a reader a missing store is an empty one.
class Store {
 public:
  explicit Store(Path root) : root_(std::move(root)) {}

  // `chosen` if it is not empty, else $ONEMEMORY_HOME, else ~/.onememory.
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

  // The file to Lock for the job of that name.
  Path lock_file(std::string_view name) const { return local() / "locks" / name; }

 private:
  Path root_;
};

// The right to change a store's turns, journal, memories, index and checkpoints, which one process has at a
// time. Functions that take one rely on it. Hold it for a batch, never while waiting for input.
class WriteAccess {
 public:
  // Waits for other writers, and creates the store if need be.
  explicit WriteAccess(const Store& store);

  // For a reader that would like to mend the index: nothing if the store is busy, missing or read-only.
  static std::optional<WriteAccess> if_free(const Store& store);

  const Store& store() const { return store_; }

  // Names the files that this machine appends to. Random, and renewed when the store turns up on another
  // machine or path, so that two copies never append to one file.
  std::string device() const;

 private:
  WriteAccess(Store store, Lock lock) : store_(std::move(store)), lock_(std::move(lock)) {}

  Store store_;
  Lock lock_;
};

}  // namespace om
