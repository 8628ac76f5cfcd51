// A checkpoint: how far om-parse has read one file. See onememory-records(5).
#pragma once

#include <cstdint>
#include <string>

#include "common/store/records/fields.h"

namespace om {

// om-score needs only the first two fields. It saves the rest unread and unredacted, so no field may hold
// text from a chat.
struct Checkpoint {
  std::string path;
  std::uint64_t turns = 0;  // Turns and memories that were sent since the checkpoint before.
  ExtraFields extra;        // The reader's own: offset, fingerprint, parser version and state, any error.

  bool operator==(const Checkpoint&) const = default;
};

// Throws Error, with no place, if "path" or "turns" is missing or wrong.
Checkpoint read_checkpoint(json::Value object);
void write_json(json::Writer& out, const Checkpoint& checkpoint);

}  // namespace om
