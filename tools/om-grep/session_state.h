// The ids of the memories that the hooks have given to one session, kept in local/sessions/ so that none is
// given twice, and whether the session has a task of its own.
#pragma once

#include <optional>

#include "common/base/os/lock.h"
#include "common/cli/hook.h"
#include "common/search/query/briefing.h"

namespace om {

class SessionState {
 public:
  // A file that is missing or cannot be read counts as a new session. If the agent may run two hooks for one
  // event, this waits until the other's SessionState is destroyed.
  SessionState(const Store& store, const cli::HookEvent& event);

  bool is_new() const { return !told_.history; }
  const search::Told& told() const { return told_; }

  // Clears the ids, for a session that has lost its context. Also deletes the files of old sessions.
  void start_over();

  // Returns false if the store cannot be written.
  bool save(const search::Told& told) const;

 private:
  Path file_;
  std::optional<Lock> lock_;
  search::Told told_;
};

}  // namespace om
