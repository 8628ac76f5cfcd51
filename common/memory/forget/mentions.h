// Finds the records that mention a fact. It goes by words, so it misses a paraphrase.
#pragma once

#include <map>

#include "common/memory/forget/forget.h"
#include "common/search/index/turn_index.h"

namespace om::memory {

struct Mentions {
  std::map<index::Doc, Mention> turns;
  std::map<std::string, Mention> memories;
};

// `wordings` are the facts, by text. Finds those of a fact's profile and, if it is a project's, of that
// project or none. With `any_profile`, also those of other profiles that have most of its words.
Mentions find_mentions(const std::map<std::string, Memory>& wordings, bool any_profile, const Store& store,
                       const index::TurnIndex& turns, CortexWriter& settlement);

}  // namespace om::memory
