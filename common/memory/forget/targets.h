// Resolves the ids and names in a ForgetRequest to records.
#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "common/memory/forget/forget.h"
#include "common/search/index/turn_index.h"

namespace om::memory {

struct Targets {
  std::set<std::string> facts;             // The memories that were named.
  std::set<std::string> project_memories;  // The memories of the named projects.
  std::set<index::Doc> single_turns;       // The turns that were named.
  std::set<index::Doc> turns;              // The turns of the named conversations and projects.
  std::set<std::uint64_t> conversations;   // These two hold keys in the form that a tombstone uses.
  std::set<std::uint64_t> projects;
};

// Throws UnknownId.
Targets find_targets(const ForgetRequest& request, const index::TurnIndex& turns, CortexWriter& writer);

}  // namespace om::memory
