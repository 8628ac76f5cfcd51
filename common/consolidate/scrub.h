// Redacts what is stored already.
//
// It is ordered by a tombstone, which names the built-in rules and some of the user's patterns. So it reaches
// every device, holds for lines that a sync brings back, and is finished by the next dream if it is killed. A
// pattern that is added later touches no stored line until the user orders that too.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "common/config/config.h"
#include "common/records/tombstone.h"
#include "common/store/store.h"

namespace om {

// A line with a secret, or a file that is not made of lines.
struct Leak {
  Path file;
  std::uint64_t line = 0;
  std::string kind;      // Of the record; empty if it is none.
  std::string id;        // Of the turn or memory.
  std::string excerpt;   // Around the first secret, which is redacted: one printable line.
  std::string obstacle;  // Why it has to stay as it is; empty if it need not.
};

// All that the config's rules would take. Writes nothing, and takes no lock.
std::vector<Leak> find_leaks(const Store& store, const Config& config);

// The order to take all that out.
Tombstone order_to_redact(const Config& config);

// Carries out the orders in the journal, on the files that have changed since it last did. It calls
// `before_change` before it first rewrites one: all that was derived from them is then to be made anew.
void scrub(const WriteAccess& access, const std::function<void()>& before_change);

}  // namespace om
