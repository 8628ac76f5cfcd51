// CortexWriter: journalling imported memories and the results of judges.
#include <algorithm>
#include <tuple>

#include "common/memory/cortex/cortex_writer.h"
#include "common/store/records/future_dates.h"
#include "common/store/records/proposal.h"

namespace om::memory {
namespace {

// Checks both the memory's own id and the id that its text would get.
bool is_forgotten(Memory memory, const Tombstones& tombstones) {
  if (tombstones.empty()) return false;
  if (tombstones.covers(memory)) return true;
  memory.id = extract::memory_id(memory);
  return tombstones.covers(memory);
}

}  // namespace

// Importing the same export again adds nothing, and does not restore memories that were archived since. An
// explicit request by the user or an assistant does restore them.
bool CortexWriter::is_new_information(const Memory& memory) {
  const bool known = std::ranges::any_of(claims_.about(memory.id), [&](const extract::Claim* claim) {
    Memory journalled = claim->memory;
    if (!memory.created) journalled.created.reset();
    if (!memory.updated) journalled.updated.reset();
    if (memory.entities.empty()) journalled.entities.clear();
    return claim->origin == extract::Claim::Origin::kJournal && journalled == memory;
  });
  if (!known) return true;
  const auto stored = current(memory.id);
  if (memory.by <= Author::kImport || memory.updated || !stored) return false;
  const auto editable = [](const Memory& m) { return std::tie(m.text, m.category, m.pinned, m.project); };
  return stored->status != memory.status ||
         (memory.by == Author::kUser && editable(*stored) != editable(memory));
}

bool CortexWriter::is_forgotten_fact(const Memory& memory) const {
  if (is_proposal(memory) || memory.by == Author::kAssistant)
    return claims_.is_forgotten(extract::journal_claim(memory, *rules_));
  return claims_.states_forgotten_fact(memory, memory.by == Author::kImport ? Time::min() : *memory.created);
}

void CortexWriter::import(const std::vector<Memory>& memories) {
  const Time present = now();
  const Tombstones& tombstones = claims_.tombstones();
  std::set<std::string> seen;
  std::string lines;
  for (Memory memory : memories) {
    imported_.insert(memory.id);
    claims_.release();
    tombstones.strip(memory);
    if (!seen.insert(to_json(memory)).second || !is_new_information(memory)) continue;
    // Date a new request after any tombstone for this memory, even if the clocks disagree.
    const Time time =
        std::max(present, tombstones.forgot(memory.id).value_or(Time()) + std::chrono::milliseconds(1));
    if (!memory.updated)
      memory.updated = memory.by > Author::kImport ? memory.created.value_or(time) : memory.created;
    if (!memory.created) memory.created = memory.updated.value_or(time);
    if (!is_forgotten(memory, tombstones) && !is_forgotten_fact(memory)) lines += to_json(memory) + '\n';
  }
  journal(lines);
}

void CortexWriter::record(const Judgement& judgement) {
  std::string lines;
  for (const Verdict& verdict : judgement.verdicts()) lines += to_json(verdict) + '\n';
  journal(lines);
  import(judgement.proposals());
}

}  // namespace om::memory
