// Tracks the ids that records would have had under earlier redaction rules.
//
// A record without an id gets a hash of its redacted text as its id, so a new redaction rule changes that id.
// If the record were then sent again, it would be stored twice, or come back after being forgotten. A former
// id may be the hash of a secret, so it is written only if the store already contains it.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "common/base/util/diagnostics.h"
#include "common/store/files/store.h"
#include "common/store/records/memory.h"
#include "common/store/records/turn.h"

namespace om::ingest {

// Thread-safe.
class FormerIds {
 public:
  void note(const Turn& turn, const Turn& former);
  void note(const Memory& memory, const Memory& former);

  // If the store does not know a record's current id, but has stored or forgotten it under a former id, these
  // give the record that former id. The same is done for a turn's aliases.
  void restore(const WriteAccess& access, std::span<Turn> turns, Diagnostics& diagnostics) const;
  void restore(Memory& memory, const std::function<bool(const std::string& id)>& is_known) const;

 private:
  struct Names {
    std::set<std::string> ids;
    std::set<std::string> aliases;
    std::set<std::string> new_aliases;  // The aliases that replaced `aliases`.
  };
  Names names_for(const std::string& id) const;

  mutable std::mutex mutex_;
  std::map<std::string, Names> by_id_;
};

}  // namespace om::ingest
