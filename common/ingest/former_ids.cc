#include "common/ingest/former_ids.h"

#include <algorithm>

#include "common/search/index/turn_index.h"

namespace om::ingest {
namespace {

template <typename Test>
std::string first_known(const std::string& id, const std::set<std::string>& former, const Test& is_known) {
  if (former.empty() || is_known(id)) return id;
  const auto found = std::ranges::find_if(former, is_known);
  return found == former.end() ? id : *found;
}

}  // namespace

void FormerIds::note(const Turn& turn, const Turn& former) {
  if (former.id == turn.id && former.aliases == turn.aliases) return;
  const std::scoped_lock lock(mutex_);
  Names& names = by_id_[turn.id];
  names.ids.insert(former.id);
  for (const std::string& alias : former.aliases) {
    if (std::ranges::count(turn.aliases, alias) == 0) names.aliases.insert(alias);
  }
  for (const std::string& alias : turn.aliases) {
    if (std::ranges::count(former.aliases, alias) == 0) names.new_aliases.insert(alias);
  }
}

void FormerIds::note(const Memory& memory, const Memory& former) {
  const std::scoped_lock lock(mutex_);
  if (former.id != memory.id) by_id_[memory.id].ids.insert(former.id);
}

FormerIds::Names FormerIds::names_for(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? Names() : found->second;
}

void FormerIds::restore(const WriteAccess& access, std::span<Turn> turns, Diagnostics& diagnostics) const {
  if (std::ranges::all_of(turns, [this](const Turn& turn) { return names_for(turn.id).ids.empty(); })) return;
  index::retry_until_usable(index::RefreshMode::kCatchUp, [&](index::RefreshMode mode) {
    const index::TurnIndex stored(access.store(), &access, mode, diagnostics);
    const auto is_known = [&](const Turn& named) {
      return !stored.versions(identity_keys(named)).empty() || stored.tombstones().covers(named);
    };
    for (Turn& turn : turns) {
      Names names = names_for(turn.id);
      if (names.ids.empty()) continue;
      std::erase_if(names.aliases, [&](const std::string& alias) { return !is_known({.aliases = {alias}}); });
      if (!names.aliases.empty()) {
        std::erase_if(turn.aliases,
                      [&](const std::string& alias) { return names.new_aliases.contains(alias); });
        turn.aliases.insert(turn.aliases.end(), names.aliases.begin(), names.aliases.end());
      }
      turn.id = first_known(turn.id, names.ids, [&](const std::string& id) {
        return is_known({.id = id, .source = turn.source});
      });
      const std::vector<index::Version> versions = stored.versions({identity_key(turn.source, turn.id)});
      // This id may also be a hash.
      if (!versions.empty()) turn.conversation = versions.front().turn.conversation;
    }
  });
}

void FormerIds::restore(Memory& memory, const std::function<bool(const std::string& id)>& is_known) const {
  memory.id = first_known(memory.id, names_for(memory.id).ids, is_known);
}

}  // namespace om::ingest
