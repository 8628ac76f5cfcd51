// Finds the records that mention a fact. It matches words, so it misses paraphrases.
#pragma once

#include <map>

#include "common/memory/forget/forget.h"
#include "common/search/index/turn_index.h"

namespace om::memory {

struct Mentions {
  std::map<index::Doc, Mention> turns;
  std::map<std::string, Mention> memories;
};

// `wordings` maps each text of the facts to its memory. Searches the fact's profile. For a project's fact,
// searches only that project and records without a project. With `any_profile`, also finds records in other
// profiles that contain most of the fact's words.
Mentions find_mentions(const std::map<std::string, Memory>& wordings, bool any_profile, const Store& store,
                       const index::TurnIndex& turns, CortexWriter& writer);

}  // namespace om::memory
