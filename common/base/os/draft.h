// A file that is written under a hidden name, and takes the place of another in one step.
#pragma once

#include "common/base/os/files.h"

namespace om {

// The name is ".<name>.0-<n>.tmp", with the first n that no living writer holds. So what a killed writer
// leaves behind goes when the same file is next written, and writers never wait for each other.
class Draft {
 public:
  // Empty, with mode 0600. The folder must exist. Errors name `target`.
  explicit Draft(Path target);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  // Without commit(), the draft goes and the target stays as it was.
  ~Draft();

  File& file() { return file_; }

  // Takes the mode of the target, if there is one, and where that is allowed its owner.
  void keep_mode();

  void commit(Durability durability = Durability::kSynced);

 private:
  File create();

  Path target_;
  Path name_;  // Empty once it is committed.
  File file_;
};

}  // namespace om
