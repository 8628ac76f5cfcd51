// Finds where the user corrects an assistant or tells it how to work. One such sentence may be about the task
// at hand, but the same one in several conversations is worth suggesting as a rule. The patterns are in
// reflection.rules.
#pragma once

#include <string>
#include <vector>

#include "common/extract/claims/claim.h"
#include "common/store/records/turn.h"

namespace om::extract {

struct Correction {
  std::string sentence;  // As typed.
  std::string request;   // What it asks for: "pnpm", "no comments", "to run the tests".
  std::string gist;      // The same for "don't add comments" and "stop adding comments to the code".
  const Rule* rule = nullptr;
};

std::vector<Correction> corrections_in(const Turn& turn, const Rulebook& rules);

// Makes a suggestion that quotes the sentence. Its id comes from the gist, so all wordings share one memory.
Claim claim_of(const Correction& correction, const Turn& turn, const Rulebook& rules);

}  // namespace om::extract
