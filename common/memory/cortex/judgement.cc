#include "common/memory/cortex/judgement.h"

#include "common/store/records/proposal.h"

namespace om::memory {

void Judgement::propose(Memory memory, const Relation& relation) {
  json::Writer out;
  out.begin_object().field("judge", name_of(judge_)).field("model", model_);
  out.optional_field("supersedes", relation.supersedes);
  if (relation.retracts) out.field("retracts", true);
  write_texts(out, "clauses", relation.clauses);
  memory.by = Author::kModel;
  memory.created = memory.evidence.front().time;
  if (!memory.updated) memory.updated = memory.created;
  memory.extra.push_back({std::string(kProposalField), out.end_object().take()});
  proposals_.push_back(std::move(memory));
}

void Judgement::rule(const Evidence& about, Verdict::Ruling ruling) {
  verdicts_.push_back({judge_, model_, now(), about, ruling});
}

std::vector<Memory> lower_judges_memories(Judge judge, const Turn& turn, ClaimIndex& claims) {
  std::vector<Memory> made;
  for (const extract::Claim* claim : claims.citing(turn.source, turn.id)) {
    if (claim->is_from_turn() && claim->judge < judge && !claim->is_by_users_rule && !claim->is_correction &&
        !claim->relations.retracts)
      made.push_back(claim->memory);
  }
  return made;
}

}  // namespace om::memory
