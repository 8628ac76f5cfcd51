// Reads claude.ai's conversations, which have the same form in its history responses and exports.
#pragma once

#include <vector>

#include "common/base/json/value.h"
#include "common/store/records/turn.h"

namespace om::wire {

// Returns the turns of the current branch of an object with "chat_messages". `id` is the uuid of the user's
// message, and `aliases` are those of the replies. A message without a reply has an empty `assistant`.
// `origin` is left empty.
std::vector<Turn> claude_ai_turns(json::Value conversation);

}  // namespace om::wire
