// Redacts what is stored already.
//
// The built-in rules always apply, so that what an earlier version stored, here or on another device, loses
// the secrets that it missed. The user's patterns apply once a tombstone names them. So that order reaches
// every device, holds for lines that a sync brings back, and is finished by the next dream if it is killed.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "common/store/config/config.h"
#include "common/store/files/tombstones.h"
#include "common/store/records/tombstone.h"

namespace om::memory {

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

// What the built-in rules, and the patterns that the journal orders, make of the text of a file of the store,
// or of a copy of one. For one thread.
struct Redaction {
  std::uint64_t task = 0;   // Changes with the orders, and with the built-in rules.
  bool is_ordered = false;  // Without an order, no secret has been found in the store.
  std::function<std::optional<std::string>(const Path& file, std::string_view text)> revise;
};
// `store` must outlive it.
Redaction due_redaction(const Store& store, const Tombstones& tombstones);

// Redacts the files that have changed since it last did. It calls
// `before_change` before it first rewrites one: all that was derived from them is then to be made anew.
void scrub(const WriteAccess& access, const std::function<void()>& before_change);

}  // namespace om::memory
