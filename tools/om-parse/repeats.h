// Recognises the copies that resuming, forking and migrating leave, so that a run prints each turn once.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "tools/om-parse/batch.h"

namespace om::parse {

// It uses bounded memory: after a few hundred thousand records it drops the oldest. om-score still stores a
// copy that is missed here only once.
class Repeats {
 public:
  // Notes the item. Returns true if an equally full or fuller version was noted before.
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
