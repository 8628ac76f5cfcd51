#include "common/ingest/former_ids.h"

#include <algorithm>

#include "common/index/turn_index.h"

namespace om {

void FormerIds::note(const std::string& id, const std::string& former) {
  const std::scoped_lock lock(mutex_);
  if (former != id) by_id_[id].insert(former);
}

std::vector<std::string> FormerIds::choices_for(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = by_id_.find(id);
  if (found == by_id_.end()) return {};
  std::vector<std::string> choices{id};
  choices.insert(choices.end(), found->second.begin(), found->second.end());
  return choices;
}

void FormerIds::restore(const WriteAccess& access, std::span<Turn> turns, Diagnostics& diagnostics) const {
  if (std::ranges::all_of(turns, [this](const Turn& turn) { return choices_for(turn.id).empty(); })) return;
  index::with_rising_effort(index::Effort::kCatchUp, [&](index::Effort effort) {
    const index::TurnIndex stored(access.store(), &access, effort, diagnostics);
    for (Turn& turn : turns) {
      for (const std::string& id : choices_for(turn.id)) {
        const std::vector<index::Version> versions = stored.versions({identity_key(turn.source, id)});
        if (versions.empty() && !stored.tombstones().covers(Turn{.id = id, .source = turn.source})) continue;
        turn.id = id;
        if (!versions.empty())
          turn.conversation = versions.front().turn.conversation;  // It may be a hash too.
        break;
      }
    }
  });
}

void FormerIds::restore(Claims& claims, std::span<Memory> memories) const {
  for (Memory& memory : memories) {
    const std::vector<std::string> choices = choices_for(memory.id);
    const auto known = std::ranges::find_if(choices, [&](const std::string& id) {
      return !claims.about(id).empty() || claims.tombstones().forgot(id);
    });
    if (known != choices.end()) memory.id = *known;
  }
}

}  // namespace om
