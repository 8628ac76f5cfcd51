#include "common/memory/cortex/claim_index.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/memory/cortex/authority.h"
#include "common/store/files/record_files.h"
#include "common/store/records/record.h"

namespace om::memory {
namespace {

// Raise it with any change to the code that makes claims; a change to the rule files is noticed by itself.
constexpr std::uint64_t kClaimsVersion = 6;

// The confidence of a suggestion that a judge has confirmed.
constexpr double kConfirmed = 0.8;

// Only a claim has a length; an edit or a verdict has none.
constexpr index::Brief kClaimBrief{.length = 1};

// The keys of all edits of a status, and of all claims that only take something back.
std::uint64_t status_key() { return hash("status"); }
std::uint64_t forgetting_key() { return hash("forgetting"); }

// Of what comes from a line of the journal: a hash that is never 0.
index::Place place_of(std::string_view line) { return {.offset = hash(trim(line)) | 1}; }

std::uint64_t id_key(std::string_view id) { return hash_fields({"id", id}); }
std::uint64_t edit_key(std::string_view id) { return hash_fields({"edit", id}); }
std::uint64_t turn_key(index::Doc turn) { return hash_fields({"turn", index::bytes_of(turn)}); }
std::uint64_t citing_key(std::string_view source, std::string_view turn) {
  return hash_fields({"cites", source, turn});
}
std::uint64_t verdict_key(const Evidence& about) {
  return hash_fields({"verdict", about.source, about.turn});
}
std::uint64_t anchor_key(std::string_view source, std::string_view turn) {
  return hash_fields({"anchor", source, turn});
}

// Facts bear on each other within one profile and project. A link to a turn needs no project, and one to a
// memory neither.
std::uint64_t link_key(std::string_view side, const extract::Claim& claim, const extract::Link& link) {
  if (link.key.starts_with("memory ")) return hash_fields({side, link.key});
  const Memory& memory = claim.memory;
  const bool direct = link.key.starts_with("turn ");
  const std::string_view project = memory.repo.empty() ? memory.project : memory.repo;
  return hash_fields({side, memory.profile, direct ? "" : project, link.key});
}

std::uint64_t version_of(const extract::Rulebook& rules, std::uint64_t tombstones) {
  return rules.fingerprint() + tombstones + kClaimsVersion;
}

Tombstones tombstones_of(const Store& store, const WriteAccess* access) {
  Tombstones tombstones(store);
  if (access != nullptr) tombstones.correct_dates(*access);
  return tombstones;
}

index::Table claims_table(const Store& store, std::uint64_t version, bool afresh) {
  const Path folder = store.index() / "claims";
  if (afresh) return index::Table(folder);
  try {
    index::Table table = index::Table::open(folder);
    const json::Document state(table.state());
    if (state.root()["rules"].str() == to_hex(version)) return table;
  } catch (const index::Unusable&) {
    return index::Table(folder);
  }
  return index::Table(folder);
}

}  // namespace

Claims::Claims(const Store& store, const WriteAccess* access, const extract::Rulebook& rules, bool afresh,
               const OwnForgetting* own)
    : store_(store),
      rules_(&rules),
      tombstones_(tombstones_of(store, access)),
      version_(version_of(rules, tombstones_.fingerprint())),
      table_(claims_table(store,
                          own != nullptr && own->after == tombstones_.fingerprint()
                              ? version_of(rules, own->before)
                              : version_,
                          afresh)),
      began_empty_(table_.size() == 0) {
  if (access == nullptr) table_.detach();
  const json::Value state = document_.parse(table_.state());
  bookmark = read_bookmark(state);
  for (const json::Value id : state["postponed"].items()) postponed.emplace(id.str());
  journal_ = Progress(state["journal"]);
  if (own == nullptr || bookmark == Bookmark{}) return;
  is_forgetting_ = true;
  for (const std::string& id : own->memories) {
    for (const std::uint64_t key : {id_key(id), link_key("holds", {}, extract::link_to_memory(id))}) {
      for (const index::Doc doc : table_.find_visible(key)) {
        if (is_forgotten(at(doc))) hide(doc);
      }
    }
  }
}

Claims Claims::as_saved(const Store& store, const extract::Rulebook& rules) {
  Claims claims(store, nullptr, rules, true);
  claims.table_ = index::Table::open(store.index() / "claims");
  claims.table_.detach();
  return claims;
}

void Claims::commit() {
  json::Writer state;
  state.begin_object().field("rules", to_hex(version_)).key("postponed").list(postponed);
  write_bookmark(state, bookmark);
  journal_.write(state.key("journal"));
  if (is_forgetting_) table_.erase_hidden();
  table_.commit(state.end_object().take());
}

void Claims::read_journal(Diagnostics& diagnostics) {
  if (!is_forgetting_) return read_new_lines(diagnostics, [](std::string_view) { return false; });
  // The sweep has taken lines out, and quotes out of others.
  std::unordered_multimap<std::uint64_t, index::Doc> unseen;
  for (index::Doc doc = 0; doc < table_.size(); ++doc) {
    const std::uint64_t line = table_.entry(doc).place.offset;
    if (line != 0 && !table_.is_hidden(doc)) unseen.emplace(line, doc);
  }
  journal_ = {};
  read_new_lines(diagnostics, [&](std::string_view line) {
    const auto known = unseen.find(place_of(line).offset);
    if (known == unseen.end()) return false;
    unseen.erase(known);
    return true;
  });
  for (const auto& [line, doc] : unseen) hide(doc);
}

void Claims::read_new_lines(Diagnostics& diagnostics, const std::function<bool(std::string_view)>& is_known) {
  const std::vector<std::string> names = journal_files(store_);
  if (!journal_.is_within(names)) throw index::Unusable();
  for (const std::string& name : names) {
    const bool only_grew =
        journal_.read_new(store_.journal(), name, Progress::Change::kUnknown, [&](const Line& line) {
          try {
            if (!is_known(line.text)) add_journal_line(line.text);
          } catch (const SystemError&) {
            throw;
          } catch (const Error& error) {
            Problem problem = error.at((store_.journal() / name).string(), line.number);
            problem.cause += "; the line is left as it is and not used";
            diagnostics.warning(problem);
          }
        });
    if (!only_grew) throw index::Unusable();
  }
}

void Claims::add_journal_line(std::string_view line) {
  const json::Value object = parse_or_throw(document_, line);
  const std::string_view kind = kind_of(object);
  if (kind == "edit") {
    Edit edit = read_edit(object);
    if (tombstones_.covers(edit)) return;
    tombstones_.strip(edit);
    index::Builder& builder =
        table_.add({.time = edit.time, .place = place_of(line), .label = to_json(edit)});
    builder.add_key(edit_key(edit.memory));
    if (edit.status) builder.add_key(status_key());
    for (const Evidence& evidence : edit.anchor.evidence)
      builder.add_key(anchor_key(evidence.source, evidence.turn));
    touch(edit);
  } else if (kind == "memory") {
    Memory memory = read_memory(object);
    if (memory.profile.empty()) memory.profile = kDefaultProfile;
    if (!is_memory_id(memory.id)) memory.id = extract::memory_id(memory);
    if (tombstones_.covers(memory)) return;
    tombstones_.strip(memory);
    const extract::Claim claim = extract::journal_claim(std::move(memory), *rules_);
    if (!is_forgotten(claim)) add(claim, to_json(claim), std::nullopt, place_of(line));
  } else if (kind == "verdict") {
    add_verdict(read_verdict(object), place_of(line));
  } else if (kind == "tombstone") {
    read_tombstone(object);  // They are all known already; a damaged one is reported here.
  } else {
    throw Error("this version does not know the record's kind", "upgrade OneMemory on this machine");
  }
}

void Claims::add_verdict(const Verdict& verdict, index::Place place) {
  if (tombstones_.covers(verdict.about)) return;
  table_.add({.time = verdict.time, .place = place, .label = to_json(verdict)})
      .add_key(verdict_key(verdict.about));
  touch(verdict);
}

void Claims::touch(const Edit& edit) {
  silence_.reset();
  for (const Evidence& evidence : edit.anchor.evidence)
    touched_keys_.push_back(citing_key(evidence.source, evidence.turn));
  touched_keys_.push_back(link_key("holds", {}, extract::link_to_memory(edit.memory)));
  touched_ids_.insert(edit.memory);
}

void Claims::touch(const Verdict& verdict) {
  silence_.reset();
  touched_turns_.push_back(citing_key(verdict.about.source, verdict.about.turn));
  forget_decoded();
}

// The highest judge's, and of its verdicts the latest.
std::optional<Verdict::Ruling> Claims::ruling_on(const extract::Claim& claim) {
  if (!claim.is_of_a_turn()) return std::nullopt;
  const Evidence& said = claim.memory.evidence.front();
  std::optional<std::tuple<Judge, bool, Time, Verdict::Ruling>> best;
  for (const index::Doc doc : table_.find_visible(verdict_key(said))) {
    const Verdict verdict = read_verdict(document_.parse(table_.entry(doc).label));
    if (verdict.judge <= claim.judge || !extract::share_words(verdict.about, said)) continue;
    const std::tuple rank(verdict.judge, verdict.about.quote == said.quote, verdict.time, verdict.ruling);
    best = std::max(best.value_or(rank), rank);
  }
  return best ? std::optional(std::get<Verdict::Ruling>(*best)) : std::nullopt;
}

bool Claims::is_forgotten(const extract::Claim& claim) const {
  if (tombstones_.empty()) return false;
  // Only the user can teach it again.
  if (claim.origin != extract::Claim::Origin::kForgetting && is_saved_by_assistant(claim))
    return tombstones_.forgot(claim.memory.id) || tells_forgotten_fact(claim.memory, Time::min());
  // The journal's own memories go by their ids, which Tombstones::covers() knows. An import is the same old
  // fact, whatever date its file has by now.
  if (claim.origin == extract::Claim::Origin::kJournal)
    return claim.memory.by == Author::kImport && tells_forgotten_fact(claim.memory, Time::min());
  const auto was_forgotten = [&](std::string_view id) { return tombstones_.forgot(id) >= claim.time; };
  return std::ranges::any_of(extract::ids_within(claim), was_forgotten) ||
         (claim.is_of_a_turn() && tells_forgotten_fact(claim.memory, claim.time));
}

bool Claims::tells_forgotten_fact(const Memory& memory, Time said) const {
  if (!tombstones_.has_facts()) return false;
  if (!forgotten_) {
    forgotten_.emplace();
    for (Tombstone& tombstone : read_tombstones(store_)) {
      for (Gist& fact : tombstone.facts) forgotten_->add(std::move(fact), {tombstone.time, tombstone.spares});
    }
  }
  return forgotten_->any_told_by(Gist::of(memory), [&](const Forgotten& fact) {
    return fact.time >= said && std::ranges::count(fact.spares, memory.id) == 0;
  });
}

const Silence& Claims::silence() {
  if (!silence_) silence_.emplace(*this);
  return *silence_;
}

void Claims::set_turn(index::Doc turn, const std::vector<extract::Claim>& claims) {
  std::vector<index::Doc> old = table_.find_visible(turn_key(turn));
  for (const extract::Claim& claim : claims) {
    if (is_forgotten(claim)) continue;
    const std::string text = to_json(claim);
    if (std::erase_if(old, [&](index::Doc doc) { return table_.entry(doc).label == text; }) == 0)
      add(claim, text, turn);
  }
  for (const index::Doc doc : old) hide(doc);
}

void Claims::drop_proposals(const Turn& turn, const std::function<bool(const Memory&)>& is_outdated) {
  for (const index::Doc doc : table_.find_visible(citing_key(turn.source, turn.id))) {
    if (at(doc).origin == extract::Claim::Origin::kModel && is_outdated(at(doc).memory)) hide(doc);
  }
}

void Claims::withdraw(std::string_view id) {
  for (const index::Doc doc : table_.find_visible(id_key(id))) hide(doc);
}

void Claims::hide(index::Doc doc) {
  const index::Entry entry = table_.entry(doc);
  if (entry.brief.length == kClaimBrief.length) {
    touch(at(doc));
  } else if (const json::Value record = document_.parse(entry.label); kind_of(record) == "edit") {
    touch(read_edit(record));
  } else {
    touch(read_verdict(record));
  }
  table_.hide(doc);
}

void Claims::add(const extract::Claim& claim, const std::string& text, std::optional<index::Doc> turn,
                 index::Place place) {
  index::Builder& builder =
      table_.add({.time = claim.time, .brief = kClaimBrief, .place = place, .label = text});
  builder.add_key(id_key(claim.memory.id));
  if (turn) builder.add_key(turn_key(*turn));
  if (claim.origin == extract::Claim::Origin::kForgetting) builder.add_key(forgetting_key());
  for (const Evidence& evidence : claim.memory.evidence) {
    if (!evidence.turn.empty()) builder.add_key(citing_key(evidence.source, evidence.turn));
  }
  for (const extract::Link& link : claim.relations.holds) builder.add_key(link_key("holds", claim, link));
  for (const extract::Link& link : claim.relations.ends) builder.add_key(link_key("ends", claim, link));
  touch(claim);
}

void Claims::touch(const extract::Claim& claim) {
  if (!by_link_.empty()) by_link_.clear();
  silence_.reset();
  touched_ids_.insert(claim.memory.id);
  // It may take the place of what the judges make of the same words.
  for (const Evidence& evidence : claim.memory.evidence) {
    if (claim.origin == extract::Claim::Origin::kJournal)
      touched_turns_.push_back(citing_key(evidence.source, evidence.turn));
  }
  if (!began_empty_) touch_neighbours(claim);  // Else each is touched in its own right.
}

void Claims::touch_neighbours(const extract::Claim& claim) {
  for (const extract::Link& link : claim.relations.holds)
    touched_keys_.push_back(link_key("ends", claim, link));
  for (const extract::Link& link : claim.relations.ends)
    touched_keys_.push_back(link_key("holds", claim, link));
  // What is taken back no longer ends anything.
  for (const extract::Link& link : claim.relations.ends) {
    if (claim.origin != extract::Claim::Origin::kForgetting || !is_direct(link)) continue;
    for (const extract::Claim* taken : find(link_key("holds", claim, link))) touch_neighbours(*taken);
  }
}

std::set<std::string> Claims::touched() {
  if (began_empty_) return touched_ids_;
  for (const std::uint64_t key : std::exchange(touched_turns_, {})) {
    for (const index::Doc doc : table_.find_visible(key)) touch(at(doc));
  }
  // The date of one of these may have come.
  for (const std::string& id : postponed) {
    for (const extract::Claim* claim : about(id)) touch_neighbours(*claim);
  }
  // A suggestion that is now kept ends what it contradicts.
  for (const std::string& id : touched_ids_) {
    for (const extract::Claim* claim : about(id)) {
      if (claim->memory.status == Status::kSuggested || is_assistants(*claim)) touch_neighbours(*claim);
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

std::set<std::string> Claims::all_ids() {
  if (began_empty_) return touched_ids_;
  std::set<std::string> ids;
  for (index::Doc doc = 0; doc < table_.size(); ++doc) {
    if (table_.is_hidden(doc) || table_.entry(doc).brief.length != kClaimBrief.length) continue;
    ids.insert(at(doc).memory.id);
    release();
  }
  return ids;
}

const extract::Claim& Claims::at(index::Doc doc) {
  if (const auto found = decoded_.find(doc); found != decoded_.end()) return found->second;
  extract::Claim claim = extract::read_claim(document_.parse(table_.entry(doc).label));
  if (const auto ruling = ruling_on(claim); ruling == Verdict::Ruling::kDrop) {
    dropped_.insert(doc);
  } else if (ruling == Verdict::Ruling::kSuggest) {
    claim.memory.status = Status::kSuggested;
  } else if (ruling && claim.memory.status == Status::kSuggested) {
    claim.memory.status = Status::kActive;
    claim.memory.confidence = std::max(claim.memory.confidence, kConfirmed);
  }
  return decoded_.emplace(doc, std::move(claim)).first->second;
}

std::vector<const extract::Claim*> Claims::find(std::uint64_t key) {
  std::vector<const extract::Claim*> found;
  for (const index::Doc doc : table_.find_visible(key)) {
    const extract::Claim& claim = at(doc);
    if (!dropped_.contains(doc)) found.push_back(&claim);
  }
  // Ties go by content, since the order of arrival must not matter.
  std::ranges::sort(found, [](const extract::Claim* a, const extract::Claim* b) {
    return a->time != b->time ? a->time < b->time : to_json(a->memory) < to_json(b->memory);
  });
  return found;
}

const std::vector<const extract::Claim*>& Claims::find_cached(std::uint64_t key) {
  auto found = by_link_.find(key);
  if (found == by_link_.end()) found = by_link_.emplace(key, find(key)).first;
  return found->second;
}

std::vector<const extract::Claim*> Claims::about(std::string_view id) { return find(id_key(id)); }

const std::vector<const extract::Claim*>& Claims::holding(const extract::Claim& neighbour,
                                                          const extract::Link& link) {
  return find_cached(link_key("holds", neighbour, link));
}

const std::vector<const extract::Claim*>& Claims::ending(const extract::Claim& neighbour,
                                                         const extract::Link& link) {
  return find_cached(link_key("ends", neighbour, link));
}

std::vector<const extract::Claim*> Claims::citing(std::string_view source, std::string_view turn) {
  return find(citing_key(source, turn));
}

std::vector<Edit> Claims::edits_of(std::string_view id) { return find_edits(edit_key(id)); }

std::vector<Edit> Claims::edits_anchored_in(std::string_view source, std::string_view turn) {
  return find_edits(anchor_key(source, turn));
}

std::vector<Edit> Claims::edits_of_status() { return find_edits(status_key()); }

std::vector<const extract::Claim*> Claims::forgettings() { return find(forgetting_key()); }

std::vector<Edit> Claims::find_edits(std::uint64_t key) {
  std::vector<Edit> edits;
  for (const index::Doc doc : table_.find_visible(key))
    edits.push_back(read_edit(document_.parse(table_.entry(doc).label)));
  std::ranges::sort(edits, [](const Edit& a, const Edit& b) {
    return a.time != b.time ? a.time < b.time : to_json(a) < to_json(b);
  });
  return edits;
}

void Claims::release() {
  constexpr std::size_t kMostDecoded = 50'000;
  if (decoded_.size() >= kMostDecoded || by_link_.size() >= 4 * kMostDecoded) forget_decoded();
}

void Claims::forget_decoded() {
  if (decoded_.empty() && by_link_.empty()) return;
  by_link_.clear();
  decoded_.clear();
  dropped_.clear();
}

}  // namespace om::memory
