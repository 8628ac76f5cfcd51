// Works out from a memory's text which other memories it ends, and which can end it. The patterns are in
// relations.rules.
#pragma once

#include <string>
#include <vector>

#include "common/extract/rules/rulebook.h"
#include "common/store/records/memory.h"

namespace om::extract {

// A claim holds some links and ends others. A claim that ends a key ends all earlier claims that hold that
// key, unless the two links have the same value.
struct Link {
  std::string key;    // Such as "slot home", "+like olive" or "word redis".
  std::string value;  // Empty for none.
  auto operator<=>(const Link&) const = default;
};

struct Relations {
  std::vector<Link> holds;
  std::vector<Link> ends;
  bool retracts = false;  // The text says only that something has stopped.
};

// How the surrounding words relate a statement to earlier ones.
enum class Novelty {
  kPlain,
  kChange,    // "now", "switched": it also ends facts that could otherwise coexist with it.
  kAddition,  // "also": it ends nothing.
};

Relations relations_of(const Memory& memory, Novelty novelty, const Rulebook& rules);

}  // namespace om::extract
