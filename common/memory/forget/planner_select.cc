// Planner: selecting the memories and turns to delete.
#include <algorithm>

#include "common/extract/claims/extract.h"
#include "common/memory/dream/similar_pairs.h"
#include "common/memory/edit/same_statement.h"
#include "common/memory/forget/planner.h"

namespace om::memory {

// Selects the turn and all its versions. A turn that is not stored is added to the tombstone too, so that
// it is rejected if it is read later.
void Planner::select_turn(const Turn& turn, Cause cause) {
  const auto note = [&](const Turn& version) {
    Cause& known = causes_[{version.source, version.id}];
    known = std::max(known, cause);
    for (const std::uint64_t key : identity_keys(version)) keys_.insert(key);
    note_date(version.time);
    if (version.parser_revision > 0) keys_.insert(uncorrected_key(version.source, version.id));
    if (version.split_from.empty()) return;
    // The lines that were stored before the split hold this part's reply too.
    for (const index::Version& whole : turns_.versions({identity_key(version.source, version.split_from)}))
      keys_.insert(uncorrected_key(whole.turn.source, whole.turn.id));
  };
  if (const auto known = causes_.find({turn.source, turn.id});
      known != causes_.end() && known->second >= cause)
    return;
  note(turn);
  for (index::Version& version : turns_.versions(identity_keys(turn))) {
    note(version.turn);
    if (!turns_.table().is_hidden(version.doc)) deleted_turns_.emplace(version.doc, std::move(version.turn));
  }
}

bool Planner::select_memory(const std::string& id) {
  claims_.release();
  auto memory = memories_.contains(id) ? std::nullopt : writer_.current(id);
  if (!memory) return false;
  ids_.insert(id);
  // List each version explicitly, so that a wrong clock cannot date one after the tombstone.
  for (const extract::Claim* claim : claims_.about(id)) {
    const Time created = claim->memory.created.value_or(claim->time);
    if (claim->origin == extract::Claim::Origin::kJournal) versions_.insert(version_key(id, created));
    note_date(created);
  }
  for (const Edit& edit : claims_.edits_of(id))
    versions_.insert(version_key(id, edit.created.value_or(edit.time)));
  memories_.emplace(id, std::move(*memory));
  return true;
}

void Planner::note_date(std::optional<Time> time) { tombstone_.newest = std::max(tombstone_.newest, time); }

// Selects a memory and the turns that it came from.
void Planner::select_fact(const std::string& first) {
  for (std::set<std::string> waiting{first}; !waiting.empty();) {
    const std::string id = std::move(waiting.extract(waiting.begin()).value());
    if (!select_memory(id)) continue;
    facts_.insert(id);
    wordings_.emplace(memories_.at(id).text, memories_.at(id));
    std::set<std::pair<std::string_view, std::string_view>> seen;
    for (const extract::Claim* claim : claims_.about(id)) {
      if (seen.emplace(claim->memory.text, claim->memory.project).second)
        select_wording(claim->memory, waiting);
      for (const Evidence& evidence : claim->memory.evidence) {
        if (!evidence.turn.empty())
          select_turn({.id = evidence.turn, .source = evidence.source}, Cause::kFact);
      }
      if (claim->origin == extract::Claim::Origin::kTurn) select_context_of(*claim);
    }
    // A memory that quotes a longer sentence may contain the fact.
    for (const extract::Claim* claim : claims_.holding({}, extract::link_to_memory(id)))
      waiting.insert(claim->memory.id);
    for (const Memory& older : writer_.memories().superseded_by(id)) {
      if (are_duplicates(older, memories_.at(id), rules_)) waiting.insert(older.id);
    }
  }
}

// An edited or imported text has its own id, under which the fact could return, so select that id too.
void Planner::select_wording(const Memory& wording, std::set<std::string>& waiting) {
  wordings_.emplace(wording.text, wording);
  const std::string own_id = extract::memory_id(wording);
  const auto holder = memories_.contains(own_id) ? std::nullopt : writer_.current(own_id);
  if (holder && !says_the_same(*holder, wording)) return;
  ids_.insert(own_id);
  waiting.insert(own_id);
}

// Selects the earlier turns that the claim depends on. A memory made from "Sounds good" has its text in the
// previous turn.
void Planner::select_context_of(const extract::Claim& claim) {
  const Evidence& said = claim.memory.evidence.front();
  const std::vector<index::Doc>& docs = conversation(claim.conversation);
  for (const index::Doc doc : turns_.with_id(said.turn)) {
    const Turn turn = turns_.load(doc);
    if (turn.source != said.source || turn.conversation.empty() || turn.conversation != claim.conversation)
      continue;
    const std::vector<Turn> earlier = turns_before(docs, positions_.at(doc));
    for (std::size_t count = 0; count <= earlier.size(); ++count) {
      const std::span<const Turn> needed = std::span(earlier).last(count);
      const auto is_same = [&](const extract::Claim& other) {
        return other.memory.text == claim.memory.text;
      };
      if (std::ranges::none_of(extract::extract(turn, {needed}, rules_), is_same)) continue;
      for (const Turn& each : needed) select_turn(each, Cause::kFact);
      break;
    }
  }
}

void Planner::select_mentions(Reach reach) {
  std::erase_if(mentions_.turns, [this](const auto& each) { return deleted_turns_.contains(each.first); });
  std::erase_if(mentions_.memories, [this](const auto& each) { return memories_.contains(each.first); });
  for (const auto& [doc, mention] : mentions_.turns) {
    if (mention.reach <= reach) select_turn(std::get<Turn>(mention.record), Cause::kFact);
  }
  for (const auto& [id, mention] : mentions_.memories) {
    if (mention.reach <= reach) select_fact(id);
  }
}

}  // namespace om::memory
