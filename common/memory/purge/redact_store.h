// Redacts secrets in data that is already stored.
//
// The built-in rules always apply, which removes secrets that an earlier version missed on any device. The
// user's own patterns apply once a tombstone names them. Using a tombstone means that the request reaches
// every device, also covers lines that a sync restores, and is completed by the next dream if it is
// interrupted.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "common/store/config/config.h"
#include "common/store/files/tombstones.h"
#include "common/store/records/tombstone.h"

namespace om::memory {

// A secret in one line of a file, or anywhere in a file under cortex/.
struct Leak {
  Path file;
  std::uint64_t line = 0;
  std::string kind;      // The record's kind. Empty if the text is not a record.
  std::string id;        // The id of the turn or memory.
  std::string excerpt;   // One printable line around the first secret, which is redacted.
  std::string obstacle;  // Why it cannot be redacted. Empty if it can.
};

// Returns the secrets that the built-in rules and the config's patterns find. Writes nothing and takes no
// lock.
std::vector<Leak> find_leaks(const Store& store, const Config& config);

// Returns a tombstone that requests redaction with those rules and patterns.
Tombstone redaction_tombstone(const Config& config);

// Redacts the text of a store file, or of a copy of one, with the built-in rules and the patterns that
// tombstones name. Not thread-safe.
struct Redaction {
  std::uint64_t fingerprint = 0;  // Changes when the tombstones' patterns or the built-in rules change.
  bool has_tombstone = false;     // False if no secret has ever been found in the store.
  std::function<std::optional<std::string>(const Path& file, std::string_view text)> revise;
};
// `store` must outlive the result.
Redaction required_redaction(const Store& store, const Tombstones& tombstones);

// Redacts the files that changed since the last call. Calls `before_change` once before the first rewrite, so
// that the caller can invalidate derived data.
void redact_store(const WriteAccess& access, const Tombstones& tombstones,
                  const std::function<void()>& before_change);

}  // namespace om::memory
