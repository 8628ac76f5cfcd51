#include "common/base/os/draft.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdio>

namespace om {

Draft::Draft(Path target) : target_(std::move(target)), file_(create()) {}

Draft::~Draft() {
  if (!name_.empty()) ::unlink(name_.c_str());
}

// A process may rename or delete a draft only while it holds the draft's lock.
File Draft::create() {
  constexpr int kFlags = O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  for (unsigned serial = 0;;) {
    name_ = target_.parent_path() / fmt::format(".{}.0-{}.tmp", target_.filename().string(), serial);
    const int created = ::open(name_.c_str(), kFlags | O_CREAT | O_EXCL, 0600);
    const bool is_new = created >= 0;
    if (!is_new && errno != EEXIST) throw SystemError(target_, "write");
    File file = File::adopt(is_new ? created : ::open(name_.c_str(), kFlags), target_);
    const bool is_locked = ::flock(file.descriptor(), LOCK_EX | LOCK_NB) == 0;
    if (is_new) {
      // On a file system without locks, nobody else can lock the new draft either, so it is safe to use.
      const bool is_taken = !is_locked && errno == EWOULDBLOCK;
      struct stat status {};
      if (!is_taken && (::fstat(created, &status) != 0 || status.st_nlink > 0)) return file;
    } else if (!is_locked || stamp_of(name_) != file.stamp() || ::unlink(name_.c_str()) != 0) {
      ++serial;
    }
  }
}

void Draft::keep_mode() {
  struct stat status {};
  if (::stat(target_.c_str(), &status) != 0) return;
  // Ignore failure: only root may change the owner, and only root needs to.
  [[maybe_unused]] const int ignored = ::fchown(file_.descriptor(), status.st_uid, status.st_gid);
  if (::fchmod(file_.descriptor(), status.st_mode & 0777U) != 0) throw SystemError(target_, "keep the mode");
}

void Draft::commit(Durability durability) {
  if (durability == Durability::kSynced) file_.sync();
  if (std::rename(name_.c_str(), target_.c_str()) != 0) throw SystemError(target_, "write");
  name_.clear();
  if (durability == Durability::kSynced)
    sync_directory(target_.has_parent_path() ? target_.parent_path() : ".");
}

}  // namespace om
