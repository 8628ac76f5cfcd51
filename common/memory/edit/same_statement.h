// Compares the meaning of two memories. Equal ids are not enough, because an id survives rewording and
// ignores symbols and stop words.
#pragma once

#include "common/store/records/memory.h"

namespace om::memory {

// Whether `other` could replace `known` without losing information. If the user wrote `known`, every word
// must match.
bool says_the_same(const Memory& known, const Memory& other);

}  // namespace om::memory
