#include "common/memory/cortex/differing_evidence.h"

#include <set>

#include "common/store/records/differs.h"
#include "common/store/records/fact_signature.h"

namespace om::memory {

bool differs(const extract::Claim& claim, const Memory& memory) {
  if (memory.by != Author::kUser || !claim.is_from_turn() ||
      extract::statement_of(claim.memory) == extract::statement_of(memory))
    return false;
  const FactSignature said = FactSignature::of(claim.memory);
  const FactSignature written = FactSignature::of(memory);
  // A rewording may add words or drop them. A correction does both, or turns the fact round.
  return said.is_negative != written.is_negative || (!std::ranges::includes(said.terms, written.terms) &&
                                                     !std::ranges::includes(written.terms, said.terms));
}

void mark_differing_evidence(const std::vector<const extract::Claim*>& own, Memory& memory) {
  std::set<std::pair<std::string_view, std::string_view>> turns;
  for (const extract::Claim* claim : own) {
    if (differs(*claim, memory))
      turns.emplace(claim->memory.evidence.front().source, claim->memory.evidence.front().turn);
  }
  for (Evidence& evidence : memory.evidence) {
    std::erase_if(evidence.extra, [](const ExtraField& field) { return field.name == kDiffersField; });
    if (turns.contains({evidence.source, evidence.turn}))
      evidence.extra.push_back({std::string(kDiffersField), "true"});
  }
}

}  // namespace om::memory
