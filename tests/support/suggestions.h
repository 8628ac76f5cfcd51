// Builds suggestions like those that a dream makes.
#pragma once

#include "tests/support/user.h"

namespace om::test {

inline Memory suggestion(const std::string& id, const std::string& sentence, double confidence = 0.5,
                         int days = 1) {
  return {.id = id,
          .text = "“" + sentence + "”",
          .category = Category::kWorkflow,
          .status = Status::kSuggested,
          .confidence = confidence,
          .entities = {"Zanzibar"},
          .created = days_ago(days),
          .updated = days_ago(days),
          .by = Author::kRules,
          .evidence = {{.turn = "turn-" + id, .source = "codex", .time = days_ago(days), .quote = sentence}}};
}

inline void store_memories(const User& user, const std::vector<Memory>& memories) {
  std::string lines;
  for (const Memory& memory : memories) lines += to_json(memory) + '\n';
  user.quietly("om-score --quiet && om-dream", lines);
}

}  // namespace om::test
