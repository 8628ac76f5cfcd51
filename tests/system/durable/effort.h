// How much of each proof is run. `make test` takes a seeded sample; `make test-durable` sets $OM_THOROUGH.
#pragma once

#include "common/base/os/platform.h"
#include "common/base/util/strings.h"

namespace om::test {

inline bool is_thorough() { return environment("OM_THOROUGH").has_value(); }

// $OM_SEED gives other samples, power cuts and moments to kill.
inline unsigned chosen_seed() {
  return parse_integer<unsigned>(environment("OM_SEED").value_or("1")).value();
}

}  // namespace om::test
