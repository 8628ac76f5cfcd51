// The results of the local judge or a language model for a batch of turns. record_judgement() journals them,
// so that rebuilds and other devices get the same memories without running a model.
#pragma once

#include <string>
#include <vector>

#include "common/memory/cortex/claim_index.h"
#include "common/store/records/verdict.h"

namespace om::memory {

class Judgement {
 public:
  Judgement(Judge judge, std::string model) : judge_(judge), model_(std::move(model)) {}

  struct Relation {
    std::vector<std::string> clauses;  // See ids_of_clauses().
    std::string supersedes;
    bool retracts = false;
  };

  // Adds a memory or a suggestion. It must have an id and exactly one piece of evidence.
  void propose(Memory memory, const Relation& relation);
  // Adds a verdict on the memories that lower judges made from the quote in `about`.
  void rule(const Evidence& about, Verdict::Ruling ruling);

  const std::vector<Memory>& proposals() const { return proposals_; }
  const std::vector<Verdict>& verdicts() const { return verdicts_; }
  bool empty() const { return proposals_.empty() && verdicts_.empty(); }

 private:
  Judge judge_;
  std::string model_;
  std::vector<Memory> proposals_;
  std::vector<Verdict> verdicts_;
};

// Returns the memories that judges below `judge` made from the turn and that no verdict has dropped.
// Retractions and the results of the user's own rules are omitted, because judges may not overrule them.
std::vector<Memory> lower_judges_memories(Judge judge, const Turn& turn, ClaimIndex& claims);

}  // namespace om::memory
