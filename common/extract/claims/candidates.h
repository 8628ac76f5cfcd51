// The sentences of a turn that are worth a judge's time, and the memory that one of them makes. The cues are
// in candidates.rules.
#pragma once

#include <string>
#include <vector>

#include "common/extract/claims/finding.h"
#include "common/extract/claims/speech.h"

namespace om::extract {

struct Candidate {
  std::string sentence;  // As it was typed, without a list's bullet.
  Doubt doubt = Doubt::kNone;
  std::string previous;  // The sentence before it, if that is no more in doubt.
  std::string opening;   // The message's first sentence, unless it is that.
  std::string ending;    // Likewise its last.
};

// In the order of the message. They are in English, and so few that no message takes long to judge.
std::vector<Candidate> candidates_of(const Turn& turn, const Rulebook& rules);

// Whether the words can be a memory as they stand: whole, not hedged, and not about the task at hand.
bool is_clear_and_firm(const std::string& typed, bool at_work, const Rulebook& rules);

// For a candidate that a judge wants kept. Even if the judge `is_sure`, the finding is so only if its words
// state something and make sense alone. Its `plain` is all the words that went into it.
Finding finding_of(const Candidate& candidate, Category category, bool is_sure, const Turn& turn,
                   const Rulebook& rules);

}  // namespace om::extract
