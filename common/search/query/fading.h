// Memories that are neither repeated nor recalled for a long time fade, and then show as archived. Fading is
// computed when a memory is read, so it changes no file, and new evidence reverses it.
#pragma once

#include <array>
#include <optional>

#include "common/store/config/config.h"
#include "common/store/files/uses.h"
#include "common/store/records/memory.h"

namespace om::search {

class Fading {
 public:
  Fading(Store store, const Config& config, Time today);

  // Sets the status to archived if the memory has faded. Suggestions fade sooner, and recalling them does not
  // delay that.
  void apply(Memory& memory) const;

  // Returns nothing if the memory was never recalled.
  std::optional<Use> use_of(std::string_view id) const;

 private:
  Store store_;
  Time today_;
  std::array<double, kCategoryNames.size()> days_;  // Lifetime for each category; 0 for unlimited.
  double days_of_suggestion_;
  mutable std::optional<Uses> uses_;  // Loaded only when a memory is old enough for its uses to matter.
};

}  // namespace om::search
