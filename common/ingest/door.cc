#include "common/ingest/door.h"

#include "common/base/own_call.h"
#include "common/base/strings.h"
#include "common/consolidate/settlement.h"
#include "common/ingest/salience.h"
#include "common/text/frame.h"

namespace om {
namespace {

constexpr std::string_view kDefaultSource = "pipe";

// A mistake in the user's rules must not keep turns out of the store; om-dream refuses to run on it.
Rulebook rules_or_built_in(const Store& store, Diagnostics& diagnostics) {
  try {
    return Rulebook::of(store);
  } catch (const Error& error) {
    diagnostics.warning(error.problem());
    return Rulebook();
  }
}

}  // namespace

Door::Door(const Store& store, const Config& config, std::string profile, Diagnostics& diagnostics)
    : redactor_(config),
      rules_(rules_or_built_in(store, diagnostics)),
      profiles_(config, profile == Profiles(config).usual() ? "" : std::move(profile)),
      diagnostics_(&diagnostics),
      turns_(diagnostics) {}

bool Door::prepare(Turn& turn) const {
  if (is_own_prompt(turn.user)) return false;
  strip_frames(turn.user);
  strip_frames(turn.assistant);
  if (trim(turn.user).empty() && trim(turn.assistant).empty()) return false;
  // What om-grep printed may come back.
  if (turn.salience) std::erase_if(turn.extra, [](const ExtraField& field) { return field.name == "score"; });
  redactor_.redact(turn);
  if (turn.source.empty()) turn.source = kDefaultSource;
  if (turn.profile.empty()) turn.profile = profiles_.of("", {turn.project, turn.repo});
  if (turn.id.empty()) turn.id = derive_id(turn);
  score_salience(turn, rules_);
  return true;
}

bool Door::prepare(Memory& memory) const {
  strip_frames(memory.text);
  memory.text = std::string(trim(memory.text));
  if (memory.text.empty()) return false;
  redactor_.redact(memory);
  if (memory.profile.empty()) memory.profile = profiles_.of("", {memory.project, memory.repo});
  if (!is_memory_id(memory.id)) {
    if (!memory.id.empty()) memory.extra.push_back({"imported_id", json::Writer().value(memory.id).take()});
    memory.id = memory_id(memory);
  }
  return true;
}

std::vector<std::size_t> Door::store_turns(const WriteAccess& access, std::span<Turn> turns) {
  if (!tombstones_) tombstones_.emplace(access.store());
  tombstones_->refresh();
  if (tombstones_->empty()) return turns_.write(access, turns);

  std::vector<Turn> admitted;
  std::vector<std::size_t> places;
  for (std::size_t at = 0; at < turns.size(); ++at) {
    if (tombstones_->covers(turns[at])) {
      turns[at] = {.id = turns[at].id, .source = turns[at].source};
    } else {
      admitted.push_back(std::move(turns[at]));
      places.push_back(at);
    }
  }
  std::vector<std::size_t> conflicts = turns_.write(access, admitted);
  for (std::size_t& conflict : conflicts) conflict = places[conflict];
  for (std::size_t at = 0; at < admitted.size(); ++at) turns[places[at]] = std::move(admitted[at]);
  return conflicts;
}

void Door::store_memories(const WriteAccess& access, std::vector<Memory>& memories) {
  if (memories.empty()) return;
  memories = index::with_rising_effort(index::Effort::kCatchUp, [&](index::Effort effort) {
    Settlement settlement(access.store(), &access, rules_, effort, *diagnostics_);
    settlement.import(memories);
    settlement.finish();
    std::vector<Memory> stored;
    stored.reserve(memories.size());
    for (const Memory& memory : memories) {
      if (auto current = settlement.current(memory.id)) stored.push_back(std::move(*current));
    }
    return stored;
  });
}

}  // namespace om
