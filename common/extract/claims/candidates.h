// Selects the sentences of a turn that a judge should look at, and turns an accepted sentence into a draft
// claim. The patterns are in candidates.rules.
#pragma once

#include <string>
#include <vector>

#include "common/extract/claims/claim_draft.h"
#include "common/extract/claims/speech.h"

namespace om::extract {

struct Candidate {
  std::string sentence;  // As typed, but without a list bullet.
  Doubt doubt = Doubt::kNone;
  std::string previous;  // The previous sentence, unless that has a stronger Doubt.
  std::string opening;   // The message's first sentence; empty if it is `sentence`.
  std::string ending;    // The message's last sentence; empty if it is `sentence`.
};

// Returns candidates in message order. They are all in English, and their number is limited so that judging a
// message is quick.
std::vector<Candidate> candidates_of(const Turn& turn, const Rulebook& rules);

// Whether the words can be used as a memory unchanged: they are complete, not hedged, and not only about the
// current task.
bool is_clear_and_firm(const std::string& typed, bool is_coding, const Rulebook& rules);

// Makes the draft for a candidate that a judge accepted. Even if the judge `is_sure`, the draft is only a
// suggestion unless its words state something and make sense on their own. The draft's `plain` holds all the
// words that it was made from.
ClaimDraft draft_of(const Candidate& candidate, Category category, bool is_sure, const Turn& turn,
                    const Rulebook& rules);

}  // namespace om::extract
