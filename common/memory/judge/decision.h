// Turns the classifier's scores for a turn's sentences into rulings and proposals.
#pragma once

#include <span>

#include "common/memory/cortex/judgement.h"
#include "common/memory/judge/classifier.h"

namespace om::judge {

struct Judged {
  extract::Candidate candidate;
  Opinion opinion;
};

// Adds to `judgement`: a ruling for each sentence that the rules made a memory from, and a proposal for each
// other sentence that scores high enough.
void decide(const Turn& turn, std::span<const Judged> sentences, memory::ClaimIndex& claims,
            const extract::Rulebook& rules, memory::Judgement& judgement);

}  // namespace om::judge
