#include "common/extract/claims/claim.h"

#include "common/base/json/document.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/extract/claims/entities.h"
#include "common/store/records/proposal.h"

namespace om::extract {
namespace {

constexpr std::string_view kMemoryLink = "memory ";

std::vector<Link> read_links(json::Value object) {
  std::vector<Link> links;
  links.reserve(object.size());
  for (const auto [key, value] : object.members())
    links.push_back({std::string(key), std::string(value.str())});
  return links;
}

void write_links(json::Writer& out, const std::vector<Link>& links) {
  out.begin_object();
  for (const Link& link : links) out.field(link.key, link.value);
  out.end_object();
}

void read_proposal(Claim& claim) {
  const json::Document document(find_extra(claim.memory.extra, kProposalField));
  const json::Value proposal = document.root();
  const Evidence& said = claim.memory.evidence.front();
  claim.origin = Claim::Origin::kModel;
  claim.judge = proposal["judge"].str() == name_of(Judge::kLocal) ? Judge::kLocal : Judge::kLanguageModel;
  for (const json::Value id : proposal["clauses"].items())
    claim.relations.holds.push_back(link_to_memory(id.str()));
  claim.prompt = to_hex(hash(said.quote));
  claim.relations.holds.push_back(link_to_turn(said.source, said.turn));
  claim.relations.retracts |= proposal["retracts"].is_true();
  if (const std::string_view ended = proposal["supersedes"].str(); !ended.empty())
    claim.relations.ends.push_back(link_to_memory(ended));
}

}  // namespace

Link link_to_turn(std::string_view source, std::string_view id) {
  return {"turn " + to_hex(hash_fields({source, id}))};
}

Link link_to_memory(std::string_view id) { return {std::string(kMemoryLink).append(id)}; }

std::vector<std::string_view> ids_within(const Claim& claim) {
  std::vector<std::string_view> ids{claim.memory.id};
  for (const Link& link : claim.relations.holds) {
    if (std::string_view id = link.key; consume(id, kMemoryLink) && id != claim.memory.id) ids.push_back(id);
  }
  return ids;
}

bool share_words(const Evidence& a, const Evidence& b) {
  if (a.turn.empty() || a.turn != b.turn || a.source != b.source || a.quote.empty() || b.quote.empty())
    return false;
  const std::string first = squeeze(a.quote);
  const std::string second = squeeze(b.quote);
  return contains(first, second) || contains(second, first);
}

Claim journal_claim(Memory memory, const Rulebook& rules) {
  // An import without a date counts as older than everything else, so it never overrides a newer fact.
  Claim claim{.origin = Claim::Origin::kJournal, .time = memory.updated.value_or(Time())};
  claim.relations = relations_of(memory, Novelty::kPlain, rules);
  claim.relations.holds.push_back(link_to_memory(memory.id));
  if (memory.status != Status::kActive && memory.status != Status::kSuggested) claim.relations.ends.clear();
  if (memory.entities.empty()) memory.entities = entities_of(memory, rules);
  claim.memory = std::move(memory);
  if (is_proposal(claim.memory)) read_proposal(claim);
  return claim;
}

// A claim is stored as its memory with one extra field. Wrapping the memory in another object could exceed
// the JSON nesting limit.
Claim read_claim(json::Value object) {
  Memory memory = read_memory(object);
  memory.extra.pop_back();
  const json::Value claim = object["claim"];
  return {.memory = std::move(memory),
          .origin = static_cast<Claim::Origin>(claim["origin"].integer().value_or(0)),
          .judge = static_cast<Judge>(claim["judge"].integer().value_or(0)),
          .time = Time(Time::duration(claim["time"].integer().value_or(0))),
          .relations = {read_links(claim["holds"]), read_links(claim["ends"]), claim["retracts"].is_true()},
          .rule = std::string(claim["rule"].str()),
          .is_by_users_rule = claim["own"].is_true(),
          .is_correction = claim["correction"].is_true(),
          .prompt = std::string(claim["prompt"].str()),
          .conversation = std::string(claim["conversation"].str())};
}

void write_json(json::Writer& out, const Claim& claim) {
  json::Writer rest;
  rest.begin_object()
      .field("origin", static_cast<int>(claim.origin))
      .field("judge", static_cast<int>(claim.judge));
  write_links(rest.field("time", claim.time.time_since_epoch().count()).key("holds"), claim.relations.holds);
  write_links(rest.key("ends"), claim.relations.ends);
  rest.field("retracts", claim.relations.retracts).optional_field("rule", claim.rule);
  if (claim.is_by_users_rule) rest.field("own", true);
  if (claim.is_correction) rest.field("correction", true);
  rest.optional_field("prompt", claim.prompt).optional_field("conversation", claim.conversation).end_object();
  Memory memory = claim.memory;
  memory.extra.push_back({"claim", rest.take()});
  write_json(out, memory);
}

}  // namespace om::extract
