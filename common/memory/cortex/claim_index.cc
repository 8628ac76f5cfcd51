#include "common/memory/cortex/claim_index.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "common/base/util/hash.h"
#include "common/memory/cortex/authority.h"
#include "common/memory/cortex/claim_keys.h"
#include "common/store/records/record.h"

namespace om::memory {
namespace {

// Increase this whenever the code that makes claims changes. Changes to rule files are detected
// automatically.
constexpr std::uint64_t kClaimsVersion = 9;

std::uint64_t version_of(const extract::Rulebook& rules, std::uint64_t tombstones) {
  return rules.fingerprint() + tombstones + kClaimsVersion;
}

Tombstones tombstones_of(const Store& store, const WriteAccess* access) {
  Tombstones tombstones(store);
  if (access != nullptr) tombstones.correct_dates(*access);
  return tombstones;
}

index::Table claims_table(const Store& store, std::uint64_t version, bool start_empty) {
  const Path folder = store.index() / "claims";
  if (start_empty) return index::Table(folder);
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

ClaimIndex::ClaimIndex(const Store& store, const WriteAccess* access, const extract::Rulebook& rules,
                       bool start_empty, const LocalTombstone* own)
    : store_(store),
      rules_(&rules),
      tombstones_(tombstones_of(store, access)),
      version_(version_of(rules, tombstones_.fingerprint())),
      table_(claims_table(store,
                          own != nullptr && own->after == tombstones_.fingerprint()
                              ? version_of(rules, own->before)
                              : version_,
                          start_empty)),
      began_empty_(table_.size() == 0) {
  if (access == nullptr) table_.detach();
  const json::Value state = document_.parse(table_.state());
  cursor = read_dream_cursor(state);
  for (const json::Value id : state["postponed"].items()) postponed.emplace(id.str());
  journal_ = ReadPositions(state["journal"]);
  if (own == nullptr || cursor == DreamCursor{}) return;
  is_forgetting_ = true;
  for (const std::string& id : own->memories) {
    for (const std::uint64_t key : {id_key(id), link_key("holds", {}, extract::link_to_memory(id))}) {
      for (const index::Doc doc : table_.find_visible(key)) {
        if (is_forgotten(at(doc))) hide(doc);
      }
    }
  }
}

ClaimIndex ClaimIndex::as_saved(const Store& store, const extract::Rulebook& rules) {
  ClaimIndex claims(store, nullptr, rules, true);
  claims.table_ = index::Table::open(store.index() / "claims");
  claims.table_.detach();
  return claims;
}

void ClaimIndex::commit() {
  json::Writer state;
  state.begin_object().field("rules", to_hex(version_)).key("postponed").list(postponed);
  write_dream_cursor(state, cursor);
  journal_.write(state.key("journal"));
  if (is_forgetting_) table_.erase_hidden();
  table_.commit(state.end_object().take());
}

bool ClaimIndex::is_forgotten(const extract::Claim& claim) const {
  if (tombstones_.empty()) return false;
  // An assistant can never store a forgotten fact again. Only the user can.
  if (claim.origin != extract::Claim::Origin::kForgetRequest && is_saved_by_assistant(claim))
    return tombstones_.forgot(claim.memory.id) || states_forgotten_fact(claim.memory, Time::min());
  // Tombstones::covers() already matches journal memories by id. An import is also matched by content,
  // whatever its date, because exporting an old fact again gives it a new date.
  if (claim.origin == extract::Claim::Origin::kJournal)
    return claim.memory.by == Author::kImport && states_forgotten_fact(claim.memory, Time::min());
  const auto was_forgotten = [&](std::string_view id) { return tombstones_.forgot(id) >= claim.time; };
  return std::ranges::any_of(extract::ids_within(claim), was_forgotten) ||
         (claim.is_from_turn() && states_forgotten_fact(claim.memory, claim.time));
}

bool ClaimIndex::states_forgotten_fact(const Memory& memory, Time said) const {
  if (!tombstones_.has_facts()) return false;
  if (!forgotten_) {
    forgotten_.emplace();
    for (Tombstone& tombstone : read_tombstones(store_)) {
      for (FactSignature& fact : tombstone.facts)
        forgotten_->add(std::move(fact), {tombstone.time, tombstone.spares});
    }
  }
  return forgotten_->any_revealed_by(FactSignature::of(memory), [&](const Forgotten& fact) {
    return fact.time >= said && std::ranges::count(fact.spares, memory.id) == 0;
  });
}

const SuppressedFacts& ClaimIndex::suppressed_facts() {
  if (!suppressed_facts_) suppressed_facts_.emplace(*this);
  return *suppressed_facts_;
}

void ClaimIndex::set_turn(index::Doc turn, const std::vector<extract::Claim>& claims) {
  std::vector<index::Doc> old = table_.find_visible(turn_key(turn));
  for (const extract::Claim& claim : claims) {
    if (is_forgotten(claim)) continue;
    const std::string text = to_json(claim);
    if (std::erase_if(old, [&](index::Doc doc) { return table_.entry(doc).label == text; }) == 0)
      add(claim, text, turn);
  }
  for (const index::Doc doc : old) hide(doc);
}

void ClaimIndex::drop_proposals(const Turn& turn, const std::function<bool(const Memory&)>& is_outdated) {
  for (const index::Doc doc : table_.find_visible(citing_key(turn.source, turn.id))) {
    if (at(doc).origin == extract::Claim::Origin::kModel && is_outdated(at(doc).memory)) hide(doc);
  }
}

void ClaimIndex::withdraw(std::string_view id) {
  for (const index::Doc doc : table_.find_visible(id_key(id))) hide(doc);
}

void ClaimIndex::hide(index::Doc doc) {
  const index::Entry entry = table_.entry(doc);
  if (entry.stats.length == kClaimStats.length) {
    touch(at(doc));
  } else if (const json::Value record = document_.parse(entry.label); kind_of(record) == "edit") {
    touch(read_edit(record));
  } else {
    touch(read_verdict(record));
  }
  table_.hide(doc);
}

void ClaimIndex::add(const extract::Claim& claim, const std::string& text, std::optional<index::Doc> turn,
                     index::Place place) {
  index::Builder& builder =
      table_.add({.time = claim.time, .stats = kClaimStats, .place = place, .label = text});
  builder.add_key(id_key(claim.memory.id));
  if (turn) builder.add_key(turn_key(*turn));
  if (claim.origin == extract::Claim::Origin::kForgetRequest) builder.add_key(forget_requests_key());
  for (const Evidence& evidence : claim.memory.evidence) {
    if (!evidence.turn.empty()) builder.add_key(citing_key(evidence.source, evidence.turn));
  }
  for (const extract::Link& link : claim.relations.holds) builder.add_key(link_key("holds", claim, link));
  for (const extract::Link& link : claim.relations.ends) builder.add_key(link_key("ends", claim, link));
  touch(claim);
}

}  // namespace om::memory
