// Recognises the copies that resuming, forking and migrating leave, so that a run prints each turn once.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "tools/om-parse/batch.h"

namespace om::parse {

// Its memory is bounded: after some hundred thousand records it forgets the oldest. A copy that slips
// through is still stored once.
class Repeats {
 public:
  // Notes the item. True unless it adds something to a version that was noted before.
  bool is_repeat(const Item& item);

 private:
  struct Best {
    std::uint32_t fullness = 0;
    std::int64_t time = 0;
  };
  using Generation = std::unordered_map<std::uint64_t, Best>;

  Generation recent_;
  Generation older_;
};

}  // namespace om::parse
