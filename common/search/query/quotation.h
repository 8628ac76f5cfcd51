// Memories that are a sentence of the user's in curly quotes, such as: In shop: “we deploy on Mondays”.
#pragma once

#include <string_view>

#include "common/store/records/memory.h"

namespace om::search {

// What a model is told after such a memory, so that it knows who "I" and "we" are, and after one that an
// assistant wrote. Empty for any other.
std::string_view quotation_note(const Memory& memory);

}  // namespace om::search
