// Keeps a conversation in the profile that was chosen for it with --profile or $ONEMEMORY_PROFILE, when a run
// that has neither reads it: a scheduled one, or the first after an upgrade.
#pragma once

#include <optional>
#include <string>

#include "common/search/index/turn_index.h"
#include "tools/om-parse/batch.h"
#include "tools/om-parse/settings.h"

namespace om::parse {

// Use one for each pass. It never writes to the store.
class KnownProfiles {
 public:
  KnownProfiles(Store store, const Settings& settings) : store_(std::move(store)), settings_(settings) {}

  void apply(Item& item);

 private:
  // Returns "" if the settings decide.
  std::string chosen_for(const Turn& turn);
  std::optional<Turn> first_stored_turn(const Turn& turn);

  Store store_;
  const Settings& settings_;
  Diagnostics silent_{"", [](std::string_view) {}};  // Damage in the store is om-score's to report.
  std::optional<index::TurnIndex> index_;

  // These describe the last item.
  std::string conversation_;
  const Source* source_ = nullptr;
  std::string profile_;
};

}  // namespace om::parse
