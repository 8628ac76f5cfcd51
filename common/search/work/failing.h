// Finds the commands that failed and were not seen to pass afterwards.
#pragma once

#include <vector>

#include "common/store/records/turn.h"

namespace om::search {

struct FailedRun {
  const Turn* turn;
  const Command* command;
};

// `turns` and the result are newest first. A look around, such as a grep that found nothing, is no failure.
std::vector<FailedRun> still_failing(const std::vector<Turn>& turns);

}  // namespace om::search
