#include "tools/om-parse/known_profiles.h"

#include "common/base/json/document.h"
#include "common/memory/dream/transcript_trigger.h"

namespace om::parse {

void KnownProfiles::apply(Item& item) {
  if (item.conversation.empty() || !memory::profile_chosen_by(settings_.profile).empty()) return;
  const bool is_next = item.conversation != conversation_ || item.source != source_;
  if (!is_next && profile_.empty()) return;
  Turn turn = read_turn(json::Document(item.line).root());
  if (is_next) {
    conversation_ = item.conversation;
    source_ = item.source;
    profile_ = chosen_for(turn);
  }
  if (profile_.empty()) return;
  turn.profile = profile_;
  item.line = to_json(turn);
}

std::string KnownProfiles::chosen_for(const Turn& turn) {
  if (std::string noted = memory::noted_profile(store_, turn.origin); !noted.empty()) return noted;
  const std::optional<Turn> first = first_stored_turn(turn);
  if (!first || first->profile == settings_.profiles.usual()) return {};
  const bool is_assigned =
      !turn.profile.empty() && first->profile == settings_.profiles.of("", {first->project, first->repo});
  return is_assigned || first->profile == turn.profile ? "" : first->profile;
}

std::optional<Turn> KnownProfiles::first_stored_turn(const Turn& turn) {
  return index::retry_until_usable(
      index::RefreshMode::kAsSaved, [&](index::RefreshMode mode) -> std::optional<Turn> {
        if (!index_ || mode != index::RefreshMode::kAsSaved) index_.emplace(store_, nullptr, mode, silent_);
        for (const index::Doc doc : index_->conversation(turn.conversation)) {
          // A turn without an origin is from the proxy, which knows nothing of a session's profile.
          if (Turn stored = index_->load(doc); stored.source == turn.source && !stored.origin.empty())
            return stored;
        }
        return std::nullopt;
      });
}

}  // namespace om::parse
