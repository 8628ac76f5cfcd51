// Finds the records that mention a fact. It goes by words, so it misses a paraphrase.
#pragma once

#include <map>

#include "common/forget/forget.h"
#include "common/index/turn_index.h"

namespace om {

struct Mentions {
  std::map<index::Doc, Mention> turns;
  std::map<std::string, Mention> memories;
};

// Adds those of the same profile and, if the fact is a project's, of that project or none.
void find_mentions(const Memory& memory, const index::TurnIndex& turns, const index::MemoryIndex& memories,
                   Mentions& found);

}  // namespace om
