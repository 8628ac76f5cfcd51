// om-parse --recent: reads only what an agent that was cut off may have left unstored.
#pragma once

#include <set>
#include <string>

#include "common/store/files/store.h"
#include "tools/om-parse/walk.h"

namespace om::parse {

using SourceNames = std::set<std::string, std::less<>>;

// The agents that have run one of our hooks.
SourceNames agents_with_hooks(const Store& store);

// Whether the file changed in the last week.
bool is_recent(const Found& file);

}  // namespace om::parse
