// The records and messages that a worker thread passes to the thread that prints.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/base/util/error.h"
#include "common/store/records/checkpoint.h"
#include "tools/om-parse/source.h"

namespace om::parse {

// A turn or a memory, ready to print.
struct Item {
  std::string line;
  const Source* source = nullptr;
  bool is_memory = false;
  std::string conversation;
  std::vector<std::uint64_t> keys;  // Items that share a key and have the same `words` are copies.
  std::uint64_t words = 0;          // A hash of the prompt.
  std::uint32_t fullness = 0;       // Orders the versions of a turn as the store does.
  std::int64_t time = 0;
  bool is_update = false;  // An earlier run printed a version of this turn, so this one must be printed too.
  bool is_withdrawal = false;
  bool is_unanswered = false;
};

struct Report {
  Problem problem;
  bool is_error = false;
  bool affects_many = false;  // Hundreds of files may have this problem, so only the first few are named.
};

struct Batch {
  std::vector<Item> items;
  std::vector<Report> reports;
  std::size_t bytes = 0;

  // These are set only in a file's last batch.
  bool recognised = false;
  std::optional<Checkpoint> checkpoint;  // The printer fills in its count, after dropping copies.
};

using Deliver = std::function<void(Batch)>;

}  // namespace om::parse
