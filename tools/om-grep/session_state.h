// Records which memories a session has been given, so that none is given twice. Each session has a file of
// memory ids in local/sessions/.
#pragma once

#include "common/cli/hook.h"
#include "common/search/query/briefing.h"

namespace om {

// A missing or unreadable file counts as empty.
class SessionState {
 public:
  SessionState(const Store& store, const cli::HookEvent& event);

  bool is_new() const { return !told_.history; }
  const search::Told& told() const { return told_; }

  // Call this when the session's context has been cleared. Also deletes the files of old sessions.
  void start_over();

  // Returns false if the store cannot be written.
  bool save(const search::Told& told) const;

 private:
  Path file_;
  search::Told told_;
};

}  // namespace om
