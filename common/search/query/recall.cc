#include "common/search/query/recall.h"

#include <utility>

#include "common/base/os/files.h"

namespace om::search {

void Recall::open(index::RefreshMode least) {
  using index::RefreshMode;
  std::optional<WriteAccess> access;
  const auto open_one = [&](auto& held, const auto& make) {
    if (least == RefreshMode::kAsSaved && held && held->table().is_current()) return;
    held.reset();
    index::retry_until_usable(least, [&](RefreshMode mode) {
      if (mode != RefreshMode::kAsSaved && !access &&
          (stamp_of(store_.hippocampus()) || stamp_of(store_.cortex()))) {
        access = WriteAccess::if_free(store_);
      }
      try {
        make(access ? &*access : nullptr, mode);
      } catch (const SystemError&) {
        if (!access) throw;
        make(nullptr, mode);  // A full disk must not stop a search.
      }
    });
  };
  open_one(turns_, [&](const WriteAccess* write_access, RefreshMode mode) {
    turns_.emplace(store_, write_access, mode, *diagnostics_);
  });
  open_one(memories_, [&](const WriteAccess* write_access, RefreshMode mode) {
    memories_.emplace(store_, write_access, mode, turns_->tombstones());
    if (mode != RefreshMode::kAsSaved) memories_->catch_up(list_cortex(store_));
  });
  turns_->close_file();
  memories_->set_tombstones(turns_->tombstones());
}

Exclusions Recall::exclusions() {
  try {
    return Exclusions(Config(config_->file()));
  } catch (const Error& error) {
    if (!std::exchange(has_warned_, true)) diagnostics_->warning(error.problem());
    return Exclusions::of_every_project();
  }
}

}  // namespace om::search
