// What a judge above the rules gives for the turns that it has read. Every such judge ends in this, and
// record_judgement() journals it, so a rebuild and other devices come to the same memories with no model.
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

  // A new memory or suggestion. It has its id, and one piece of evidence.
  void propose(Memory memory, const Relation& relation);
  // On what a lesser judge made of those words.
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

// What the judges below `judge` have made of the turn, and none has dropped. Not among them, since no
// judge rules on those: what the user's own rules made, and retractions.
std::vector<Memory> made_below(Judge judge, const Turn& turn, Claims& claims);

}  // namespace om::memory
