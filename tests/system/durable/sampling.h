// Controls how many cases the durability tests run. `make test` runs a seeded sample, and `make test-durable`
// sets $OM_THOROUGH to run them all.
#pragma once

#include "common/base/os/platform.h"
#include "common/base/util/strings.h"

namespace om::test {

inline bool is_thorough() { return environment("OM_THOROUGH").has_value(); }

// Set $OM_SEED to vary the samples, the power cuts and the times of kills.
inline unsigned chosen_seed() {
  return parse_integer<unsigned>(environment("OM_SEED").value_or("1")).value();
}

}  // namespace om::test
