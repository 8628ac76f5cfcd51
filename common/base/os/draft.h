// Atomic file replacement. A draft is a hidden temporary file that is renamed over its target.
#pragma once

#include "common/base/os/files.h"

namespace om {

// The draft is named ".<name>.0-<n>.tmp", using the first n that no running writer has locked. So a draft
// left by a killed writer is deleted when the same file is next written, and writers never wait for each
// other.
class Draft {
 public:
  // Creates an empty draft with mode 0600. The folder must exist. Errors name `target`.
  explicit Draft(Path target);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  // Unless commit() was called, deletes the draft and leaves the target unchanged.
  ~Draft();

  File& file() { return file_; }

  // Copies the mode of the existing target to the draft, and its owner too where that is permitted.
  void keep_mode();

  void commit(Durability durability = Durability::kSynced);

 private:
  File create();

  Path target_;
  Path name_;  // Empty after commit().
  File file_;
};

}  // namespace om
