// Tells a model whose words a memory's text is.
#pragma once

#include <string_view>

#include "common/store/records/memory.h"

namespace om::search {

// Returns the note to append to the memory's text. It marks a memory that an assistant wrote, and one that
// quotes the user (In shop: “we deploy on Mondays”), so that the model knows who "I" and "we" are. Empty for
// other memories.
std::string_view attribution_note(const Memory& memory);

}  // namespace om::search
