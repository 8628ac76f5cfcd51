// Tells which prompt set the task in hand, in a conversation that may have had several.
#pragma once

#include <vector>

#include "common/store/records/turn.h"

namespace om::search {

// Whether the prompt asks for something of its own, unlike "yes", "commit" or a bare "continue".
bool sets_task(const Turn& turn);

// Whether the prompt only says that the last attempt failed, as "it still doesn't work" does.
bool is_complaint(const Turn& turn);

// Whether the prompt only puts the work away, as "commit" and "thanks" do.
bool puts_work_away(const Turn& turn);

// Returns the turn that moved on to the task in hand, or null if that is still the first one. `turns` are
// the last of a conversation, newest first.
const Turn* later_task_in(const std::vector<Turn>& turns);

}  // namespace om::search
