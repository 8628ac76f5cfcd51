// Planner: keeping the other memories as they are, although turns that they depend on are deleted.
#include <algorithm>

#include "common/base/util/hash.h"
#include "common/extract/claims/extract.h"
#include "common/memory/forget/planner.h"

namespace om::memory {
namespace {

// Whether `older` is an earlier version of the same fact. Being superseded is not enough: in "I live in Oslo,
// and I stopped using Vim", the Oslo memory supersedes the unrelated Vim memory.
bool is_earlier_version(const extract::Claim& older, const Memory& newer, const extract::Rulebook& rules) {
  if (older.memory.superseded_by == newer.id) return true;
  for (const extract::Link& link : extract::relations_of(newer, extract::Novelty::kChange, rules).ends) {
    if (std::ranges::count(older.relations.holds, link.key, &extract::Link::key) != 0) return true;
  }
  const auto verb_of = [](const Memory& memory) {
    const std::vector<std::string> terms = Stemmer().terms(extract::statement_of(memory));
    return terms.empty() ? "" : terms.front();
  };
  return verb_of(older.memory) == verb_of(newer);
}

}  // namespace

// Records the memories whose status may depend on the claim.
void Planner::add_neighbours(const extract::Claim& claim) {
  affected_.insert(claim.memory.id);
  const Memory& memory = claim.memory;
  const auto is_new = [&](std::string_view side, const extract::Link& link) {
    return followed_.insert(hash_fields({side, memory.profile, memory.project, memory.repo, link.key}))
        .second;
  };
  const auto add = [this](const std::vector<const extract::Claim*>& others) {
    for (const extract::Claim* other : others) affected_.insert(other->memory.id);
  };
  for (const extract::Link& link : claim.relations.ends) {
    if (is_new("ends", link)) add(claims_.holding(claim, link));
  }
  for (const extract::Link& link : claim.relations.holds) {
    if (is_new("holds", link)) add(claims_.ending(claim, link));
  }
}

// The turns just after a deleted turn lose their context, and may lose claims as a result.
void Planner::find_gaps() {
  std::set<std::string> ids;
  for (const auto& [doc, turn] : deleted_turns_) ids.insert(turn.conversation);
  ids.erase("");
  for (const std::string& id : ids) {
    const std::vector<index::Doc>& docs = conversation(id);
    // Without a gap, nothing would keep another tool's copy of the conversation from being stored.
    const bool loses_all =
        std::ranges::all_of(docs, [this](index::Doc doc) { return deleted_turns_.contains(doc); });
    std::optional<std::size_t> gap;
    for (std::size_t at = 0; at < docs.size(); ++at) {
      if (const auto found = deleted_turns_.find(docs[at]); found != deleted_turns_.end()) {
        const Turn& turn = found->second;
        const bool role_play = at == 0 && extract::opens_role_play(turn, rules_);
        if (at == 0 ? role_play || loses_all : gap != at - 1)
          tombstone_.gaps.push_back({conversation_key(turn.profile, turn.source, id), *turn.time, role_play});
        gap = at;
      } else if (gap && at - *gap <= extract::kTurnsOfContext) {
        const Turn& deleted_turn = deleted_turns_.at(docs[*gap]);
        read_after_gap(docs, at, at - *gap - 1, causes_.at({deleted_turn.source, deleted_turn.id}));
      }
    }
  }
}

void Planner::read_after_gap(const std::vector<index::Doc>& docs, std::size_t at, std::size_t context,
                             Cause cause) {
  const Turn turn = turns_.load(docs[at]);
  const std::vector<Turn> earlier = turns_before(docs, at);
  const std::vector<extract::Claim> left = extract::extract(turn, {std::span(earlier).last(context)}, rules_);
  std::vector<extract::Claim>& kept = remaining_claims_[docs[at]];
  for (const extract::Claim* claim : claims_.citing(turn.source, turn.id)) {
    if (claim->origin == extract::Claim::Origin::kJournal) continue;
    add_neighbours(*claim);
    const auto same =
        std::ranges::find(left, claim->memory.id, [](const extract::Claim& each) { return each.memory.id; });
    if (same != left.end()) {
      kept.push_back(*same);
    } else if (claim->origin == extract::Claim::Origin::kTurn) {
      orphans_[claim->memory.id][{turn.source, turn.id}] = cause;
    }
  }
}

// Returns why the claim loses its evidence, or nothing if some evidence remains.
std::optional<Planner::Cause> Planner::loss_of(const extract::Claim& claim) {
  std::optional<Cause> least;
  const auto& orphaned = orphans_[claim.memory.id];
  for (const Evidence& evidence : claim.memory.evidence) {
    const TurnName name{evidence.source, evidence.turn};
    const auto& where = causes_.contains(name) ? causes_ : orphaned;
    const auto found = where.find(name);
    if (found == where.end()) return std::nullopt;
    least = std::min(least.value_or(found->second), found->second);
  }
  return least;
}

// Each memory that cites a deleted turn is either deleted too, or has its claims copied into the journal.
void Planner::select_or_preserve_citing_memories() {
  std::set<std::string> cited;
  for (const auto& [id, turns] : orphans_) cited.insert(id);
  for (const auto& [name, cause] : causes_) {
    claims_.release();
    for (const extract::Claim* claim : claims_.citing(name.source, name.id)) {
      add_neighbours(*claim);
      if (claim->origin != extract::Claim::Origin::kForgetRequest) cited.insert(claim->memory.id);
    }
    for (const std::string& id : claims_.undone_citing(name.source, name.id)) {
      if (!writer_.current(id)) ids_.insert(id);
    }
  }
  for (const std::string& id : cited) {
    claims_.release();
    if (memories_.contains(id)) continue;
    const std::vector<const extract::Claim*> own = claims_.about(id);
    const auto memory = writer_.current(id);
    if (!memory) continue;
    const bool all_go =
        std::ranges::all_of(own, [this](const extract::Claim* claim) { return loss_of(*claim).has_value(); });
    // A suggestion is only a quote from the turn, so it is deleted with the turn.
    const bool is_suggestion = memory->status == Status::kSuggested;
    if ((all_go && is_suggestion) || std::ranges::all_of(own, [this](const extract::Claim* claim) {
          return loss_of(*claim) == Cause::kNamed;
        })) {
      select_memory(id);
      continue;
    }
    const Memory& before = plan_.unquoted.emplace_back(*memory);
    for (const extract::Claim* claim : own) {
      if (is_suggestion || !claim->is_from_turn() || loss_of(*claim) != Cause::kFact) continue;
      Memory& kept = preserved_.emplace_back(claim->memory);
      if (kept.status == Status::kSuggested) kept.status = Status::kActive;
      kept.created = kept.updated = claim->time;
      kept.evidence = {{.source = kept.evidence.front().source, .time = claim->time}};
      if (all_go) kept.confidence = before.confidence;
    }
  }
}

// Whether the memory becomes active again because the memory that superseded it is deleted.
bool Planner::revives(const Memory& memory) {
  const auto successor = memories_.find(memory.superseded_by);
  if (memory.status != Status::kSuperseded || successor == memories_.end()) return false;
  // If the user named the superseding turn itself, treat it as never said.
  if (!facts_.contains(successor->first)) return true;
  return successor->second.status != Status::kSuperseded &&
         std::ranges::any_of(claims_.about(memory.id), [&](const extract::Claim* claim) {
           return is_earlier_version(*claim, successor->second, rules_);
         });
}

// Simulates the deletion, and journals a status edit for each inactive memory that would end up in the
// wrong state. For example, a memory that a deleted turn had retracted must stay archived.
void Planner::preserve_statuses() {
  for (const auto& [id, memory] : memories_) {
    claims_.release();
    for (const extract::Claim* claim : claims_.about(id)) add_neighbours(*claim);
    for (const Memory& older : writer_.memories().superseded_by(id)) affected_.insert(older.id);
  }
  std::map<std::string, bool> inactive;  // The value is whether the memory should become active.
  for (const std::string& id : affected_) {
    claims_.release();
    const auto memory = memories_.contains(id) ? std::nullopt : writer_.current(id);
    if (memory && memory->status != Status::kActive && memory->status != Status::kSuggested)
      inactive.emplace(id, revives(*memory));
  }

  for (const auto& [doc, turn] : deleted_turns_) claims_.set_turn(doc, {});
  for (const auto& [doc, kept] : remaining_claims_) claims_.set_turn(doc, kept);
  for (const auto& [id, memory] : memories_) claims_.withdraw(id);
  for (const Memory& memory : preserved_) {
    claims_.add_journal_line(to_json(memory));
    plan_.journal_lines += to_json(memory) + '\n';
  }
  for (const auto& [id, should_revive] : inactive) {
    claims_.release();
    auto memory = writer_.current(id);
    if (!memory) continue;
    const bool is_active = memory->status == Status::kActive;
    if (should_revive && !is_active && !memories_.contains(memory->superseded_by)) continue;
    if (should_revive != is_active) set_status(*memory, should_revive ? Status::kActive : Status::kArchived);
    memory->status = Status::kActive;
    memory->superseded_by.clear();
    if (should_revive) plan_.revived.push_back(std::move(*memory));
  }
}

void Planner::set_status(const Memory& memory, Status status) {
  const Time time = std::max(tombstone_.time, *memory.updated + std::chrono::milliseconds(1));
  plan_.journal_lines += journal_lines({{.memory = memory.id, .time = time, .status = status}}, claims_);
}

}  // namespace om::memory
