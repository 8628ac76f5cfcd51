// From the local model's opinions of a turn's sentences to rulings and proposals.
#pragma once

#include <span>

#include "common/memory/cortex/judgement.h"
#include "common/memory/judge/classifier.h"

namespace om::judge {

struct Judged {
  Candidate candidate;
  Opinion opinion;
};

// Adds to `judgement`. Of a sentence that the rules have made something of, it rules on that instead.
void decide(const Turn& turn, std::span<const Judged> sentences, Claims& claims, const Rulebook& rules,
            Judgement& judgement);

}  // namespace om::judge
