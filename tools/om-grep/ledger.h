// Which memories a session has been given, so that it gets none twice. A file of ids in local/sessions/.
#pragma once

#include "common/cli/hook.h"
#include "common/search/query/briefing.h"

namespace om {

// One that is missing or cannot be read is empty.
class Ledger {
 public:
  Ledger(const Store& store, const cli::HookEvent& event);

  bool is_new() const { return !told_.history; }
  const search::Told& told() const { return told_; }

  // For a session whose context is empty again. Also clears away the ledgers of sessions that ended long ago.
  void start_over();

  // Returns false if the store cannot be written.
  bool save(const search::Told& told) const;

 private:
  Path file_;
  search::Told told_;
};

}  // namespace om
