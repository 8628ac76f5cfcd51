// From the local model's opinions of a turn's sentences to rulings and proposals.
#pragma once

#include <span>

#include "common/memory/cortex/judgement.h"
#include "common/memory/judge/classifier.h"

namespace om::judge {

struct Judged {
  extract::Candidate candidate;
  Opinion opinion;
};

// Adds to `judgement`. Of a sentence that the rules have made something of, it rules on that instead.
void decide(const Turn& turn, std::span<const Judged> sentences, memory::Claims& claims,
            const extract::Rulebook& rules, memory::Judgement& judgement);

}  // namespace om::judge
