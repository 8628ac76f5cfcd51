// A checkpoint: how far om-parse has read one file. See onememory-records(5).
#pragma once

#include <cstdint>
#include <string>

#include "common/store/records/fields.h"

namespace om {

// om-score uses only the first two fields. It saves the rest without redacting it, so no field may hold text
// from a chat.
struct Checkpoint {
  std::string path;
  std::uint64_t turns = 0;  // The number of turns and memories sent since the previous checkpoint.
  ExtraFields extra;        // om-parse's fields: offset, fingerprint, parser version, state and error.

  bool operator==(const Checkpoint&) const = default;
};

// Throws Error if "path" or "turns" is missing or invalid.
Checkpoint read_checkpoint(json::Value object);
void write_json(json::Writer& out, const Checkpoint& checkpoint);

}  // namespace om
