// Something worth keeping that was found in a turn, before it is given its scope and id.
#pragma once

#include <string>

#include "common/consolidate/fact.h"
#include "common/records/memory.h"
#include "common/rules/rule_set.h"

namespace om {

struct Finding {
  std::string statement;  // Restated, but without the project's name, a capital or a full stop.
  Category category = Category::kKnowledge;
  bool about_project = false;
  double confidence = 0.8;
  Novelty novelty = Novelty::kPlain;
  bool only_ends = false;  // "Trello's gone" ends a memory, and is not worth one.
  std::string quote;       // Word for word, from the turn.
  const Rule* rule = nullptr;
};

}  // namespace om
