// The ids that records would have had before redaction got better.
//
// A record that comes without an id gets a hash of its redacted text, so a new rule gives it another. Sent
// again, it would be doubled, or be back after it was forgotten. A former id can be the hash of a secret, so
// it is written only where the store has it already.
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

// Safe to share between threads.
class FormerIds {
 public:
  void note(const Turn& turn, const Turn& former);
  void note(const Memory& memory, const Memory& former);

  // Give each record that is unknown by its id the former one by which it is stored or forgotten, if any.
  // Likewise for a turn's aliases.
  void restore(const WriteAccess& access, std::span<Turn> turns, Diagnostics& diagnostics) const;
  void restore(Memory& memory, const std::function<bool(const std::string& id)>& is_known) const;

 private:
  struct Names {
    std::set<std::string> ids;
    std::set<std::string> aliases;
    std::set<std::string> new_aliases;  // Those that took their place.
  };
  Names names_for(const std::string& id) const;

  mutable std::mutex mutex_;
  std::map<std::string, Names> by_id_;
};

}  // namespace om::ingest
