// Whether two memories say the same. One id does not prove it: an id outlasts any rewording, and is blind to
// signs and small words.
#pragma once

#include "common/store/records/memory.h"

namespace om::memory {

// Whether `other` could stand in the place of `known` with nothing lost. Of what the user wrote, every word
// counts.
bool says_the_same(const Memory& known, const Memory& other);

}  // namespace om::memory
