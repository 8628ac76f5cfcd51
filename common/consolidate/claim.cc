#include "common/consolidate/claim.h"

#include "common/base/hash.h"

namespace om {
namespace {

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

}  // namespace

Link link_to_turn(std::string_view source, std::string_view id) {
  return {"turn " + to_hex(hash_fields({source, id}))};
}

Link link_to_memory(std::string_view id) { return {"memory " + std::string(id)}; }

Claim journal_claim(Memory memory, const Rulebook& rules) {
  // An import of unknown age is older than all else, so it never brings an old address back.
  Claim claim{.origin = Claim::Origin::kJournal, .time = memory.updated.value_or(Time())};
  claim.relations = relations_of(memory, Novelty::kPlain, rules);
  claim.relations.holds.push_back(link_to_memory(memory.id));
  if (memory.status != Status::kActive) claim.relations.ends.clear();
  if (memory.entities.empty()) memory.entities = entities_of(memory, rules);
  claim.memory = std::move(memory);
  return claim;
}

Claim read_claim(json::Value object) {
  return {
      .memory = read_memory(object["memory"]),
      .origin = static_cast<Claim::Origin>(object["origin"].integer().value_or(0)),
      .time = Time(Time::duration(object["time"].integer().value_or(0))),
      .relations = {read_links(object["holds"]), read_links(object["ends"]), object["retracts"].is_true()},
      .rule = std::string(object["rule"].str()),
      .prompt = std::string(object["prompt"].str()),
      .conversation = std::string(object["conversation"].str())};
}

void write_json(json::Writer& out, const Claim& claim) {
  write_json(out.begin_object().key("memory"), claim.memory);
  out.field("origin", static_cast<int>(claim.origin)).field("time", claim.time.time_since_epoch().count());
  write_links(out.key("holds"), claim.relations.holds);
  write_links(out.key("ends"), claim.relations.ends);
  out.field("retracts", claim.relations.retracts).optional_field("rule", claim.rule);
  out.optional_field("prompt", claim.prompt).optional_field("conversation", claim.conversation).end_object();
}

}  // namespace om
