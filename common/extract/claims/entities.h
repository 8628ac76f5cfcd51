// Finds the names in a memory's text.
#pragma once

#include <string>
#include <vector>

#include "common/extract/rules/rulebook.h"
#include "common/store/records/memory.h"

namespace om::extract {

// Returns the people, tools, places and projects that the memory's text names.
std::vector<std::string> entities_of(const Memory& memory, const Rulebook& rules);

}  // namespace om::extract
