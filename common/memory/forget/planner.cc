#include "common/memory/forget/planner.h"

#include <algorithm>
#include <map>
#include <set>

#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/extract/claims/extract.h"
#include "common/memory/dream/similar_pairs.h"
#include "common/memory/edit/same_statement.h"
#include "common/memory/forget/mentions.h"

namespace om::memory {
namespace {

using index::Doc;

// Why a turn, or a claim that depends on it, is deleted.
enum class Cause {
  kFact,   // It contains a forgotten fact. Its other memories are kept.
  kNamed,  // The user named the turn itself, so its memories are deleted too.
};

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

class Planner {
 public:
  Planner(const index::TurnIndex& turns, CortexWriter& writer, const extract::Rulebook& rules)
      : turns_(turns), writer_(writer), claims_(writer.claims()), rules_(rules) {}

  ForgetPlan plan(const Targets& targets, const ForgetRequest& request, const Store& store) {
    for (const Doc doc : targets.turns) select_turn(turns_.load(doc), Cause::kNamed);
    for (const std::string& id : targets.facts) select_fact(id);
    mentions_ = find_mentions(wordings_, request.profile.empty(), store, turns_, writer_);
    // A search for a fact also lists its turns. If those are piped in with it, the user means only the fact.
    for (const Doc doc : targets.single_turns) {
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

 private:
  // Selects the turn and all its versions. A turn that is not stored is added to the tombstone too, so that
  // it is rejected if it is read later.
  void select_turn(const Turn& turn, Cause cause) {
    const auto note = [&](const Turn& version) {
      Cause& known = causes_[{version.source, version.id}];
      known = std::max(known, cause);
      for (const std::uint64_t key : identity_keys(version)) keys_.insert(key);
      note_date(version.time);
    };
    if (const auto known = causes_.find({turn.source, turn.id});
        known != causes_.end() && known->second >= cause)
      return;
    note(turn);
    for (index::Version& version : turns_.versions(identity_keys(turn))) {
      note(version.turn);
      if (!turns_.table().is_hidden(version.doc))
        deleted_turns_.emplace(version.doc, std::move(version.turn));
    }
  }

  bool select_memory(const std::string& id) {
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

  void note_date(std::optional<Time> time) { tombstone_.newest = std::max(tombstone_.newest, time); }

  // Selects a memory and the turns that it came from.
  void select_fact(const std::string& first) {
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
      for (const Memory& older : superseded_by(id)) {
        if (are_duplicates(older, memories_.at(id), rules_)) waiting.insert(older.id);
      }
    }
  }

  // Uses the memory files, because an imported memory may already be superseded without any claim showing it.
  const std::vector<Memory>& superseded_by(const std::string& id) {
    if (!superseded_) {
      superseded_.emplace();
      const index::MemoryIndex& files = writer_.memories();
      for (const Doc doc :
           files.table().visible_with(facet_term(index::Facet::kStatus, name_of(Status::kSuperseded)))) {
        if (const auto memory = files.load(doc)) (*superseded_)[memory->superseded_by].push_back(*memory);
      }
    }
    return (*superseded_)[id];
  }

  // An edited or imported text has its own id, under which the fact could return, so select that id too.
  void select_wording(const Memory& wording, std::set<std::string>& waiting) {
    wordings_.emplace(wording.text, wording);
    const std::string own_id = extract::memory_id(wording);
    const auto holder = memories_.contains(own_id) ? std::nullopt : writer_.current(own_id);
    if (holder && !says_the_same(*holder, wording)) return;
    ids_.insert(own_id);
    waiting.insert(own_id);
  }

  // Selects the earlier turns that the claim depends on. A memory made from "Sounds good" has its text in the
  // previous turn.
  void select_context_of(const extract::Claim& claim) {
    const Evidence& said = claim.memory.evidence.front();
    const std::vector<Doc>& docs = conversation(claim.conversation);
    for (const Doc doc : turns_.with_id(said.turn)) {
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

  // Records the memories whose status may depend on the claim.
  void add_neighbours(const extract::Claim& claim) {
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

  void select_mentions(Reach reach) {
    std::erase_if(mentions_.turns, [this](const auto& each) { return deleted_turns_.contains(each.first); });
    std::erase_if(mentions_.memories, [this](const auto& each) { return memories_.contains(each.first); });
    for (const auto& [doc, mention] : mentions_.turns) {
      if (mention.reach <= reach) select_turn(std::get<Turn>(mention.record), Cause::kFact);
    }
    for (const auto& [id, mention] : mentions_.memories) {
      if (mention.reach <= reach) select_fact(id);
    }
  }

  const std::vector<Doc>& conversation(const std::string& id) {
    const auto found = conversations_.find(id);
    if (found != conversations_.end()) return found->second;
    const std::vector<Doc>& docs = conversations_.emplace(id, turns_.conversation(id)).first->second;
    for (std::size_t at = 0; at < docs.size(); ++at) positions_[docs[at]] = at;
    return docs;
  }

  std::vector<Turn> turns_before(const std::vector<Doc>& docs, std::size_t at) const {
    std::vector<Turn> earlier;
    for (std::size_t next = at - std::min(at, extract::kTurnsOfContext); next < at; ++next)
      earlier.push_back(turns_.load(docs[next]));
    return earlier;
  }

  // The turns just after a deleted turn lose their context, and may lose claims as a result.
  void find_gaps() {
    std::set<std::string> ids;
    for (const auto& [doc, turn] : deleted_turns_) ids.insert(turn.conversation);
    ids.erase("");
    for (const std::string& id : ids) {
      const std::vector<Doc>& docs = conversation(id);
      std::optional<std::size_t> gap;
      for (std::size_t at = 0; at < docs.size(); ++at) {
        if (const auto found = deleted_turns_.find(docs[at]); found != deleted_turns_.end()) {
          const Turn& turn = found->second;
          const bool role_play = at == 0 && extract::opens_role_play(turn, rules_);
          if (role_play || (at > 0 && gap != at - 1))
            tombstone_.gaps.push_back(
                {conversation_key(turn.profile, turn.source, id), *turn.time, role_play});
          gap = at;
        } else if (gap && at - *gap <= extract::kTurnsOfContext) {
          const Turn& gone = deleted_turns_.at(docs[*gap]);
          read_after_gap(docs, at, at - *gap - 1, causes_.at({gone.source, gone.id}));
        }
      }
    }
  }

  void read_after_gap(const std::vector<Doc>& docs, std::size_t at, std::size_t context, Cause cause) {
    const Turn turn = turns_.load(docs[at]);
    const std::vector<Turn> earlier = turns_before(docs, at);
    const std::vector<extract::Claim> left =
        extract::extract(turn, {std::span(earlier).last(context)}, rules_);
    std::vector<extract::Claim>& kept = remaining_claims_[docs[at]];
    for (const extract::Claim* claim : claims_.citing(turn.source, turn.id)) {
      if (claim->origin == extract::Claim::Origin::kJournal) continue;
      add_neighbours(*claim);
      const auto same = std::ranges::find(left, claim->memory.id,
                                          [](const extract::Claim& each) { return each.memory.id; });
      if (same != left.end()) {
        kept.push_back(*same);
      } else if (claim->origin == extract::Claim::Origin::kTurn) {
        orphans_[claim->memory.id][{turn.source, turn.id}] = cause;
      }
    }
  }

  // Returns why the claim loses its evidence, or nothing if some evidence remains.
  std::optional<Cause> loss_of(const extract::Claim& claim) {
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
  void select_or_preserve_citing_memories() {
    std::set<std::string> cited;
    for (const auto& [id, turns] : orphans_) cited.insert(id);
    for (const auto& [name, cause] : causes_) {
      claims_.release();
      for (const extract::Claim* claim : claims_.citing(name.source, name.id)) {
        add_neighbours(*claim);
        if (claim->origin != extract::Claim::Origin::kForgetting) cited.insert(claim->memory.id);
      }
    }
    for (const std::string& id : cited) {
      claims_.release();
      if (memories_.contains(id)) continue;
      const std::vector<const extract::Claim*> own = claims_.about(id);
      const auto memory = writer_.current(id);
      if (!memory) continue;
      const bool all_go = std::ranges::all_of(
          own, [this](const extract::Claim* claim) { return loss_of(*claim).has_value(); });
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
        if (is_suggestion || !claim->is_of_a_turn() || loss_of(*claim) != Cause::kFact) continue;
        Memory& kept = preserved_.emplace_back(claim->memory);
        if (kept.status == Status::kSuggested) kept.status = Status::kActive;
        kept.created = kept.updated = claim->time;
        kept.evidence = {{.source = kept.evidence.front().source, .time = claim->time}};
        if (all_go) kept.confidence = before.confidence;
      }
    }
  }

  // Whether the memory becomes active again because the memory that superseded it is deleted.
  bool revives(const Memory& memory) {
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
  void preserve_statuses() {
    for (const auto& [id, memory] : memories_) {
      claims_.release();
      for (const extract::Claim* claim : claims_.about(id)) add_neighbours(*claim);
      for (const Memory& older : superseded_by(id)) affected_.insert(older.id);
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
      if (should_revive != is_active)
        set_status(*memory, should_revive ? Status::kActive : Status::kArchived);
      memory->status = Status::kActive;
      memory->superseded_by.clear();
      if (should_revive) plan_.revived.push_back(std::move(*memory));
    }
  }

  void set_status(const Memory& memory, Status status) {
    const Time time = std::max(tombstone_.time, *memory.updated + std::chrono::milliseconds(1));
    plan_.journal_lines += journal_lines({{.memory = memory.id, .time = time, .status = status}}, claims_);
  }

  // Adds the gist of each fact to the tombstone, so that other wordings are recognised. Matching memories
  // that the user keeps are listed as exceptions.
  void describe_facts() {
    std::set<std::string> spares;
    GistMap<bool> facts;
    std::set<std::string> described;
    const auto describe = [&](const Memory& memory) {
      Gist gist = Gist::of(memory);
      if (gist.terms.empty() || !described.insert(to_json(gist)).second) return;
      for (const Memory& duplicate : writer_.memories().telling(gist)) spares.insert(duplicate.id);
      facts.add(gist, true);
      tombstone_.facts.push_back(std::move(gist));
    };
    for (const auto& [text, memory] : wordings_) describe(memory);
    for (const auto& [id, memory] : memories_) describe(memory);
    // Memories from unprocessed turns have no file yet, so check the claims too.
    for (const std::string& id : claims_.touched()) {
      claims_.release();
      const auto tells = [&](const extract::Claim* claim) {
        return facts.any_told_by(Gist::of(claim->memory), std::identity());
      };
      if (std::ranges::any_of(claims_.about(id), tells)) spares.insert(id);
    }
    std::erase_if(spares, [this](const std::string& id) { return memories_.contains(id); });
    tombstone_.spares.assign(spares.begin(), spares.end());
  }

  ForgetPlan finish() {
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

  const index::TurnIndex& turns_;
  CortexWriter& writer_;
  ClaimIndex& claims_;
  const extract::Rulebook& rules_;
  std::map<std::string, std::vector<Doc>> conversations_;
  std::map<Doc, std::size_t> positions_;  // Each turn's position in its conversation.

  // What is deleted.
  std::map<std::string, Memory> memories_;
  std::set<std::string> facts_;             // Ids of the memories whose source turns are deleted too.
  std::map<std::string, Memory> wordings_;  // Every text of those memories.
  std::map<Doc, Turn> deleted_turns_;
  std::map<TurnName, Cause> causes_;
  std::set<std::string> ids_;
  std::set<std::uint64_t> keys_;
  std::set<std::uint64_t> versions_;
  Tombstone tombstone_{.time = now()};

  // What is kept.
  Mentions mentions_;
  // For each memory, the remaining turns that no longer yield it once their context is deleted.
  std::map<std::string, std::map<TurnName, Cause>> orphans_;
  // The claims that each such turn still yields.
  std::map<Doc, std::vector<extract::Claim>> remaining_claims_;
  // Superseded memories, by the id of the memory that superseded them.
  std::optional<std::map<std::string, std::vector<Memory>>> superseded_;
  std::set<std::string> affected_;
  std::set<std::uint64_t> followed_;  // The links that add_neighbours() has already followed.
  std::vector<Memory> preserved_;
  ForgetPlan plan_;
};

}  // namespace

ForgetPlan plan_for(const Targets& targets, const ForgetRequest& request, const Store& store,
                    const index::TurnIndex& turns, CortexWriter& writer, const extract::Rulebook& rules) {
  return Planner(turns, writer, rules).plan(targets, request, store);
}

}  // namespace om::memory
