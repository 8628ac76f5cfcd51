#include "common/memory/forget/planner.h"

#include <algorithm>
#include <map>
#include <set>

#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/extract/claims/extract.h"
#include "common/memory/dream/pairs.h"
#include "common/memory/edit/sameness.h"
#include "common/memory/forget/mentions.h"

namespace om::memory {
namespace {

using index::Doc;

// Why a turn, or a claim that needs it, goes.
enum class Cause {
  kFact,   // It holds a fact that goes. What else it said is kept.
  kNamed,  // The user wants the turn itself gone, with all that it said.
};

// "I live in Oslo, and I stopped using Vim" has the one memory supersede the other, which is no history of
// it.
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
  Planner(const index::TurnIndex& turns, CortexWriter& settlement, const extract::Rulebook& rules)
      : turns_(turns), settlement_(settlement), claims_(settlement.claims()), rules_(rules) {}

  ForgetPlan plan(const Targets& targets, const ForgetRequest& request, const Store& store) {
    for (const Doc doc : targets.turns) take_turn(turns_.load(doc), Cause::kNamed);
    for (const std::string& id : targets.facts) take_fact(id);
    mentions_ = find_mentions(wordings_, request.profile.empty(), store, turns_, settlement_);
    // A search for a fact lists its turns beside it, and whoever pipes that in means the fact.
    for (const Doc doc : targets.single_turns) {
      const bool for_a_fact = doomed_.contains(doc) || mentions_.turns.contains(doc);
      take_turn(turns_.load(doc), for_a_fact ? Cause::kFact : Cause::kNamed);
    }
    take_mentions(request.reach);
    for (const std::string& id : targets.project_memories) take_memory(id);
    if (memories_.empty() && doomed_.empty()) return {};

    tombstone_.conversations.assign(targets.conversations.begin(), targets.conversations.end());
    tombstone_.projects.assign(targets.projects.begin(), targets.projects.end());
    find_gaps();
    sort_out_memories();
    tombstone_.memories.assign(ids_.begin(), ids_.end());
    tombstone_.turns.assign(keys_.begin(), keys_.end());
    tombstone_.versions.assign(versions_.begin(), versions_.end());
    describe_facts();
    keep_the_rest();
    return finish();
  }

 private:
  // With all its versions. One that is not stored is still kept away, for the day that it is read.
  void take_turn(const Turn& turn, Cause cause) {
    const auto note = [&](const Turn& version) {
      Cause& known = names_[{version.source, version.id}];
      known = std::max(known, cause);
      for (const std::uint64_t key : identity_keys(version)) keys_.insert(key);
      note_date(version.time);
      if (version.parser_revision > 0) keys_.insert(uncorrected_key(version.source, version.id));
      if (version.split_from.empty()) return;
      // The lines that were stored before the split hold this part's reply too.
      for (const index::Version& whole : turns_.versions({identity_key(version.source, version.split_from)}))
        keys_.insert(uncorrected_key(whole.turn.source, whole.turn.id));
    };
    if (const auto known = names_.find({turn.source, turn.id});
        known != names_.end() && known->second >= cause)
      return;
    note(turn);
    for (index::Version& version : turns_.versions(identity_keys(turn))) {
      note(version.turn);
      if (!turns_.table().is_hidden(version.doc)) doomed_.emplace(version.doc, std::move(version.turn));
    }
  }

  bool take_memory(const std::string& id) {
    claims_.release();
    auto memory = memories_.contains(id) ? std::nullopt : settlement_.current(id);
    if (!memory) return false;
    ids_.insert(id);
    // A clock that ran ahead then, or is behind now, must not put it beyond the tombstone's reach.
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

  // A memory, and the turns that it came from.
  void take_fact(const std::string& first) {
    for (std::set<std::string> waiting{first}; !waiting.empty();) {
      const std::string id = std::move(waiting.extract(waiting.begin()).value());
      if (!take_memory(id)) continue;
      facts_.insert(id);
      wordings_.emplace(memories_.at(id).text, memories_.at(id));
      std::set<std::pair<std::string_view, std::string_view>> seen;
      for (const extract::Claim* claim : claims_.about(id)) {
        if (seen.emplace(claim->memory.text, claim->memory.project).second)
          take_wording(claim->memory, waiting);
        for (const Evidence& evidence : claim->memory.evidence) {
          if (!evidence.turn.empty())
            take_turn({.id = evidence.turn, .source = evidence.source}, Cause::kFact);
        }
        if (claim->origin == extract::Claim::Origin::kTurn) take_context_of(*claim);
      }
      // A quotation may have the fact among its words.
      for (const extract::Claim* claim : claims_.holding({}, extract::link_to_memory(id)))
        waiting.insert(claim->memory.id);
      for (const Memory& older : superseded_by(id)) {
        if (are_twins(older, memories_.at(id), rules_)) waiting.insert(older.id);
      }
    }
  }

  // By the files: an import may come as history already, and then only its file tells.
  const std::vector<Memory>& superseded_by(const std::string& id) {
    if (!history_) {
      history_.emplace();
      const index::MemoryIndex& files = settlement_.memories();
      for (const Doc doc :
           files.table().visible_with(facet_term(index::Facet::kStatus, name_of(Status::kSuperseded)))) {
        if (const auto memory = files.load(doc)) (*history_)[memory->superseded_by].push_back(*memory);
      }
    }
    return (*history_)[id];
  }

  // An edited or imported wording has an id of its own, under which it could come back.
  void take_wording(const Memory& wording, std::set<std::string>& waiting) {
    wordings_.emplace(wording.text, wording);
    const std::string own_id = extract::memory_id(wording);
    const auto holder = memories_.contains(own_id) ? std::nullopt : settlement_.current(own_id);
    if (holder && !says_the_same(*holder, wording)) return;
    ids_.insert(own_id);
    waiting.insert(own_id);
  }

  // "Sounds good" gives a memory whose words are in the turn before.
  void take_context_of(const extract::Claim& claim) {
    const Evidence& said = claim.memory.evidence.front();
    const std::vector<Doc>& docs = conversation(claim.conversation);
    for (const Doc doc : turns_.with_id(said.turn)) {
      const Turn turn = turns_.load(doc);
      if (turn.source != said.source || turn.conversation.empty() || turn.conversation != claim.conversation)
        continue;
      const std::vector<Turn> earlier = turns_before(docs, places_.at(doc));
      for (std::size_t count = 0; count <= earlier.size(); ++count) {
        const std::span<const Turn> needed = std::span(earlier).last(count);
        const auto is_same = [&](const extract::Claim& other) {
          return other.memory.text == claim.memory.text;
        };
        if (std::ranges::none_of(extract::extract(turn, {needed}, rules_), is_same)) continue;
        for (const Turn& each : needed) take_turn(each, Cause::kFact);
        break;
      }
    }
  }

  // The memories whose status may hang on the claim.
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

  void take_mentions(Reach reach) {
    std::erase_if(mentions_.turns, [this](const auto& each) { return doomed_.contains(each.first); });
    std::erase_if(mentions_.memories, [this](const auto& each) { return memories_.contains(each.first); });
    for (const auto& [doc, mention] : mentions_.turns) {
      if (mention.reach <= reach) take_turn(std::get<Turn>(mention.record), Cause::kFact);
    }
    for (const auto& [id, mention] : mentions_.memories) {
      if (mention.reach <= reach) take_fact(id);
    }
  }

  const std::vector<Doc>& conversation(const std::string& id) {
    const auto found = conversations_.find(id);
    if (found != conversations_.end()) return found->second;
    const std::vector<Doc>& docs = conversations_.emplace(id, turns_.conversation(id)).first->second;
    for (std::size_t at = 0; at < docs.size(); ++at) places_[docs[at]] = at;
    return docs;
  }

  std::vector<Turn> turns_before(const std::vector<Doc>& docs, std::size_t at) const {
    std::vector<Turn> earlier;
    for (std::size_t next = at - std::min(at, extract::kTurnsOfContext); next < at; ++next)
      earlier.push_back(turns_.load(docs[next]));
    return earlier;
  }

  // The turns just after a gap will be read without what came before, and may lose claims by that.
  void find_gaps() {
    std::set<std::string> ids;
    for (const auto& [doc, turn] : doomed_) ids.insert(turn.conversation);
    ids.erase("");
    for (const std::string& id : ids) {
      const std::vector<Doc>& docs = conversation(id);
      // Without a gap, nothing would keep another tool's copy of the conversation from being stored.
      const bool loses_all = std::ranges::all_of(docs, [this](Doc doc) { return doomed_.contains(doc); });
      std::optional<std::size_t> gap;
      for (std::size_t at = 0; at < docs.size(); ++at) {
        if (const auto found = doomed_.find(docs[at]); found != doomed_.end()) {
          const Turn& turn = found->second;
          const bool role_play = at == 0 && extract::opens_role_play(turn, rules_);
          if (at == 0 ? role_play || loses_all : gap != at - 1)
            tombstone_.gaps.push_back(
                {conversation_key(turn.profile, turn.source, id), *turn.time, role_play});
          gap = at;
        } else if (gap && at - *gap <= extract::kTurnsOfContext) {
          const Turn& gone = doomed_.at(docs[*gap]);
          read_after_gap(docs, at, at - *gap - 1, names_.at({gone.source, gone.id}));
        }
      }
    }
  }

  void read_after_gap(const std::vector<Doc>& docs, std::size_t at, std::size_t context, Cause cause) {
    const Turn turn = turns_.load(docs[at]);
    const std::vector<Turn> earlier = turns_before(docs, at);
    const std::vector<extract::Claim> left =
        extract::extract(turn, {std::span(earlier).last(context)}, rules_);
    std::vector<extract::Claim>& kept = shortened_[docs[at]];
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

  // Nothing if the claim has a footing that stays.
  std::optional<Cause> loss_of(const extract::Claim& claim) {
    std::optional<Cause> least;
    const auto& orphaned = orphans_[claim.memory.id];
    for (const Evidence& evidence : claim.memory.evidence) {
      const TurnName name{evidence.source, evidence.turn};
      const auto& where = names_.contains(name) ? names_ : orphaned;
      const auto found = where.find(name);
      if (found == where.end()) return std::nullopt;
      least = std::min(least.value_or(found->second), found->second);
    }
    return least;
  }

  // Each memory that cites a turn that goes either goes too, or has its claims moved into the journal.
  void sort_out_memories() {
    std::set<std::string> cited;
    for (const auto& [id, turns] : orphans_) cited.insert(id);
    for (const auto& [name, cause] : names_) {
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
      const auto memory = settlement_.current(id);
      if (!memory) continue;
      const bool all_go = std::ranges::all_of(
          own, [this](const extract::Claim* claim) { return loss_of(*claim).has_value(); });
      // A suggestion is only words of the turn, and goes with it.
      const bool is_suggestion = memory->status == Status::kSuggested;
      if ((all_go && is_suggestion) || std::ranges::all_of(own, [this](const extract::Claim* claim) {
            return loss_of(*claim) == Cause::kNamed;
          })) {
        take_memory(id);
        continue;
      }
      const Memory& before = plan_.unquoted.emplace_back(*memory);
      for (const extract::Claim* claim : own) {
        if (is_suggestion || !claim->is_of_a_turn() || loss_of(*claim) != Cause::kFact) continue;
        Memory& kept = rescued_.emplace_back(claim->memory);
        if (kept.status == Status::kSuggested) kept.status = Status::kActive;
        kept.created = kept.updated = claim->time;
        kept.evidence = {{.source = kept.evidence.front().source, .time = claim->time}};
        if (all_go) kept.confidence = before.confidence;
      }
    }
  }

  // Whether the memory holds again, now that the one which superseded it goes.
  bool revives(const Memory& memory) {
    const auto successor = memories_.find(memory.superseded_by);
    if (memory.status != Status::kSuperseded || successor == memories_.end()) return false;
    // If the turn that replaced it was named, it is as if that had never been said.
    if (!facts_.contains(successor->first)) return true;
    return successor->second.status != Status::kSuperseded &&
           std::ranges::any_of(claims_.about(memory.id), [&](const extract::Claim* claim) {
             return is_earlier_version(*claim, successor->second, rules_);
           });
  }

  // Tries it out. What else a lost turn had taken back must not come back to life.
  void keep_the_rest() {
    for (const auto& [id, memory] : memories_) {
      claims_.release();
      for (const extract::Claim* claim : claims_.about(id)) add_neighbours(*claim);
      for (const Memory& older : superseded_by(id)) affected_.insert(older.id);
    }
    std::map<std::string, bool> inactive;  // And whether it revives.
    for (const std::string& id : affected_) {
      claims_.release();
      const auto memory = memories_.contains(id) ? std::nullopt : settlement_.current(id);
      if (memory && memory->status != Status::kActive && memory->status != Status::kSuggested)
        inactive.emplace(id, revives(*memory));
    }

    for (const auto& [doc, turn] : doomed_) claims_.set_turn(doc, {});
    for (const auto& [doc, kept] : shortened_) claims_.set_turn(doc, kept);
    for (const auto& [id, memory] : memories_) claims_.withdraw(id);
    for (const Memory& memory : rescued_) {
      claims_.add_journal_line(to_json(memory));
      plan_.journal_lines += to_json(memory) + '\n';
    }
    for (const auto& [id, is_to_hold] : inactive) {
      claims_.release();
      auto memory = settlement_.current(id);
      if (!memory) continue;
      const bool is_active = memory->status == Status::kActive;
      if (is_to_hold && !is_active && !memories_.contains(memory->superseded_by)) continue;
      if (is_to_hold != is_active) set_status(*memory, is_to_hold ? Status::kActive : Status::kArchived);
      memory->status = Status::kActive;
      memory->superseded_by.clear();
      if (is_to_hold) plan_.revived.push_back(std::move(*memory));
    }
  }

  void set_status(const Memory& memory, Status status) {
    const Time time = std::max(tombstone_.time, *memory.updated + std::chrono::milliseconds(1));
    plan_.journal_lines += journal_lines({{.memory = memory.id, .time = time, .status = status}}, claims_);
  }

  // So that the facts are known in other words. The memories that tell one and stay are named.
  void describe_facts() {
    std::set<std::string> spares;
    GistMap<bool> facts;
    std::set<std::string> described;
    const auto describe = [&](const Memory& memory) {
      Gist gist = Gist::of(memory);
      if (gist.terms.empty() || !described.insert(to_json(gist)).second) return;
      for (const Memory& twin : settlement_.memories().telling(gist)) spares.insert(twin.id);
      facts.add(gist, true);
      tombstone_.facts.push_back(std::move(gist));
    };
    for (const auto& [text, memory] : wordings_) describe(memory);
    for (const auto& [id, memory] : memories_) describe(memory);
    // What is not dreamt yet has no file.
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
      mention.taken = doomed_.contains(doc);
      plan_.mentions.push_back(std::move(mention));
    }
    for (auto& [id, mention] : mentions_.memories) {
      mention.taken = memories_.contains(id);
      plan_.mentions.push_back(std::move(mention));
    }
    for (auto& [id, memory] : memories_) plan_.memories.push_back(std::move(memory));
    for (auto& [doc, turn] : doomed_) plan_.turns.push_back(std::move(turn));
    std::ranges::stable_sort(plan_.mentions, {}, &Mention::reach);
    std::ranges::stable_sort(plan_.memories, {}, &Memory::created);
    std::ranges::stable_sort(plan_.turns, {}, &Turn::time);
    plan_.tombstone = std::move(tombstone_);
    return std::move(plan_);
  }

  const index::TurnIndex& turns_;
  CortexWriter& settlement_;
  Claims& claims_;
  const extract::Rulebook& rules_;
  std::map<std::string, std::vector<Doc>> conversations_;
  std::map<Doc, std::size_t> places_;  // In those.

  // What goes.
  std::map<std::string, Memory> memories_;
  std::set<std::string> facts_;             // Those of them that go with their turns.
  std::map<std::string, Memory> wordings_;  // Of the facts, by text.
  std::map<Doc, Turn> doomed_;
  std::map<TurnName, Cause> names_;
  std::set<std::string> ids_;
  std::set<std::uint64_t> keys_;
  std::set<std::uint64_t> versions_;
  Tombstone tombstone_{.time = now()};

  // What stays.
  Mentions mentions_;
  std::map<std::string, std::map<TurnName, Cause>> orphans_;  // By memory: the turns that no longer give it.
  std::map<Doc, std::vector<extract::Claim>> shortened_;
  std::optional<std::map<std::string, std::vector<Memory>>> history_;  // By successor.
  std::set<std::string> affected_;
  std::set<std::uint64_t> followed_;  // The links that led to those.
  std::vector<Memory> rescued_;
  ForgetPlan plan_;
};

}  // namespace

ForgetPlan plan_for(const Targets& targets, const ForgetRequest& request, const Store& store,
                    const index::TurnIndex& turns, CortexWriter& settlement, const extract::Rulebook& rules) {
  return Planner(turns, settlement, rules).plan(targets, request, store);
}

}  // namespace om::memory
