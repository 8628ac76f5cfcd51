// The ids that records would have had before redaction got better.
//
// A record that comes without an id gets a hash of its redacted text, so a new rule gives it another. Sent
// again, it would be doubled, or be back after it was forgotten. A former id can be the hash of a secret, so
// it is written only where the store has it already.
#pragma once

#include <map>
#include <mutex>
#include <set>
#include <span>
#include <string>

#include "common/base/diagnostics.h"
#include "common/consolidate/claims.h"

namespace om {

// Safe to share between threads.
class FormerIds {
 public:
  void note(const std::string& id, const std::string& former);

  // Give each record that is unknown by its id the former one by which it is stored or forgotten, if any.
  void restore(const WriteAccess& access, std::span<Turn> turns, Diagnostics& diagnostics) const;
  void restore(Claims& claims, std::span<Memory> memories) const;

 private:
  // `id` first. None if it has no former ones.
  std::vector<std::string> choices_for(const std::string& id) const;

  mutable std::mutex mutex_;
  std::map<std::string, std::set<std::string>> by_id_;
};

}  // namespace om
