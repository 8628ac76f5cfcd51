// Memories fade with disuse. It is computed on reading, so nothing is lost by it, and any new evidence undoes
// it.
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

  // Shows a faded memory as archived. A suggestion fades sooner, and no use makes it last.
  void apply(Memory& memory) const;

  // Nothing if it was never recalled.
  std::optional<Use> use_of(std::string_view id) const;

 private:
  Store store_;
  Time today_;
  std::array<double, kCategoryNames.size()> days_;  // 0 for never.
  double days_of_suggestion_;
  mutable std::optional<Uses> uses_;  // Read only once some memory is old enough to need it.
};

}  // namespace om::search
