#include "common/memory/forget/planner.h"

#include <algorithm>

#include "common/extract/claims/extract.h"

namespace om::memory {

ForgetPlan Planner::plan(const Targets& targets, const ForgetRequest& request, const Store& store) {
  for (const index::Doc doc : targets.turns) select_turn(turns_.load(doc), Cause::kNamed);
  for (const std::string& id : targets.facts) select_fact(id);
  mentions_ = find_mentions(wordings_, request.profile.empty(), store, turns_, writer_);
  // A search for a fact also lists its turns. If those are piped in with it, the user means only the fact.
  for (const index::Doc doc : targets.single_turns) {
    const bool for_a_fact = deleted_turns_.contains(doc) || mentions_.turns.contains(doc);
    select_turn(turns_.load(doc), for_a_fact ? Cause::kFact : Cause::kNamed);
  }
  select_mentions(request.reach);
  for (const std::string& id : targets.project_memories) select_memory(id);
  if (memories_.empty() && deleted_turns_.empty()) return {};

  tombstone_.conversations.assign(targets.conversations.begin(), targets.conversations.end());
  tombstone_.projects.assign(targets.projects.begin(), targets.projects.end());
  find_gaps();
  select_or_preserve_citing_memories();
  tombstone_.memories.assign(ids_.begin(), ids_.end());
  tombstone_.turns.assign(keys_.begin(), keys_.end());
  tombstone_.versions.assign(versions_.begin(), versions_.end());
  describe_facts();
  preserve_statuses();
  return finish();
}

// Adds the signature of each fact to the tombstone, so that other wordings are recognised. Matching memories
// that the user keeps are listed as exceptions.
void Planner::describe_facts() {
  std::set<std::string> spares;
  SignatureMap<bool> facts;
  std::set<std::string> described;
  const auto describe = [&](const Memory& memory) {
    FactSignature signature = FactSignature::of(memory);
    if (signature.terms.empty() || !described.insert(to_json(signature)).second) return;
    for (const Memory& duplicate : writer_.memories().revealing(signature)) spares.insert(duplicate.id);
    facts.add(signature, true);
    tombstone_.facts.push_back(std::move(signature));
  };
  for (const auto& [text, memory] : wordings_) describe(memory);
  for (const auto& [id, memory] : memories_) describe(memory);
  // Memories from unprocessed turns have no file yet, so check the claims too.
  for (const std::string& id : claims_.touched()) {
    claims_.release();
    const auto tells = [&](const extract::Claim* claim) {
      return facts.any_revealed_by(FactSignature::of(claim->memory), std::identity());
    };
    if (std::ranges::any_of(claims_.about(id), tells)) spares.insert(id);
  }
  std::erase_if(spares, [this](const std::string& id) { return memories_.contains(id); });
  tombstone_.spares.assign(spares.begin(), spares.end());
}

ForgetPlan Planner::finish() {
  for (auto& [doc, mention] : mentions_.turns) {
    mention.taken = deleted_turns_.contains(doc);
    plan_.mentions.push_back(std::move(mention));
  }
  for (auto& [id, mention] : mentions_.memories) {
    mention.taken = memories_.contains(id);
    plan_.mentions.push_back(std::move(mention));
  }
  for (auto& [id, memory] : memories_) plan_.memories.push_back(std::move(memory));
  for (auto& [doc, turn] : deleted_turns_) plan_.turns.push_back(std::move(turn));
  std::ranges::stable_sort(plan_.mentions, {}, &Mention::reach);
  std::ranges::stable_sort(plan_.memories, {}, &Memory::created);
  std::ranges::stable_sort(plan_.turns, {}, &Turn::time);
  plan_.tombstone = std::move(tombstone_);
  return std::move(plan_);
}

const std::vector<index::Doc>& Planner::conversation(const std::string& id) {
  const auto found = conversations_.find(id);
  if (found != conversations_.end()) return found->second;
  const std::vector<index::Doc>& docs = conversations_.emplace(id, turns_.conversation(id)).first->second;
  for (std::size_t at = 0; at < docs.size(); ++at) positions_[docs[at]] = at;
  return docs;
}

std::vector<Turn> Planner::turns_before(const std::vector<index::Doc>& docs, std::size_t at) const {
  std::vector<Turn> earlier;
  for (std::size_t next = at - std::min(at, extract::kTurnsOfContext); next < at; ++next)
    earlier.push_back(turns_.load(docs[next]));
  return earlier;
}

}  // namespace om::memory
