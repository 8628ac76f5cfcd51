// ClaimIndex: tracking which memories must be derived again.
#include <utility>

#include "common/memory/cortex/authority.h"
#include "common/memory/cortex/claim_index.h"
#include "common/memory/cortex/claim_keys.h"

namespace om::memory {

void ClaimIndex::touch(const Edit& edit) {
  suppressed_facts_.reset();
  for (const Evidence& evidence : edit.anchor.evidence)
    touched_keys_.push_back(citing_key(evidence.source, evidence.turn));
  touched_keys_.push_back(link_key("holds", {}, extract::link_to_memory(edit.memory)));
  touched_ids_.insert(edit.memory);
  if (edit.undoes) touch_undone(edit.memory);
}

// Whatever an edit or its claim affected may change back.
void ClaimIndex::touch_undone(const std::string& id) {
  clear_decoded();
  for (const index::Doc doc : table_.find_visible(id_key(id))) touch(at(doc));
  for (const index::Doc doc : table_.find_visible(edit_key(id)))
    touch(read_edit(document_.parse(table_.entry(doc).label)));
}

void ClaimIndex::touch(const Verdict& verdict) {
  suppressed_facts_.reset();
  touched_turns_.push_back(citing_key(verdict.about.source, verdict.about.turn));
  clear_decoded();
}

void ClaimIndex::touch(const extract::Claim& claim) {
  if (!by_link_.empty()) by_link_.clear();
  suppressed_facts_.reset();
  touched_ids_.insert(claim.memory.id);
  // A journal memory may replace the memories that judges made from the same quote.
  for (const Evidence& evidence : claim.memory.evidence) {
    if (claim.origin == extract::Claim::Origin::kJournal)
      touched_turns_.push_back(citing_key(evidence.source, evidence.turn));
  }
  // In an index that started empty, every claim is touched anyway.
  if (!began_empty_) touch_neighbours(claim);
}

void ClaimIndex::touch_neighbours(const extract::Claim& claim) {
  for (const extract::Link& link : claim.relations.holds)
    touched_keys_.push_back(link_key("ends", claim, link));
  for (const extract::Link& link : claim.relations.ends)
    touched_keys_.push_back(link_key("holds", claim, link));
  // A claim that is retracted no longer ends other claims, so those may change too.
  for (const extract::Link& link : claim.relations.ends) {
    if (claim.origin != extract::Claim::Origin::kForgetRequest || !is_direct(link)) continue;
    for (const extract::Claim* taken : find(link_key("holds", claim, link))) touch_neighbours(*taken);
  }
}

std::set<std::string> ClaimIndex::touched() {
  if (began_empty_) return touched_ids_;
  for (const std::uint64_t key : std::exchange(touched_turns_, {})) {
    for (const index::Doc doc : table_.find_visible(key)) touch(at(doc));
  }
  // A postponed memory may have had a future date that has now passed.
  for (const std::string& id : postponed) {
    for (const extract::Claim* claim : about(id)) touch_neighbours(*claim);
  }
  // Once a suggestion is kept, it ends the claims that it contradicts.
  for (const std::string& id : touched_ids_) {
    for (const extract::Claim* claim : about(id)) {
      if (claim->memory.status == Status::kSuggested || is_by_assistant(*claim)) touch_neighbours(*claim);
    }
    release();
  }
  std::set<std::string> ids = touched_ids_;
  for (const std::uint64_t key : std::set(touched_keys_.begin(), touched_keys_.end())) {
    for (const extract::Claim* claim : find(key)) ids.insert(claim->memory.id);
    release();
  }
  return ids;
}

std::set<std::string> ClaimIndex::all_ids() {
  if (began_empty_) return touched_ids_;
  std::set<std::string> ids;
  for (index::Doc doc = 0; doc < table_.size(); ++doc) {
    if (table_.is_hidden(doc) || table_.entry(doc).stats.length != kClaimStats.length) continue;
    ids.insert(at(doc).memory.id);
    release();
  }
  return ids;
}

}  // namespace om::memory
