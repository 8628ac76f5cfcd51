// claude.ai's conversations, which are alike in its history responses and its exports.
#pragma once

#include <vector>

#include "common/base/json/value.h"
#include "common/store/records/turn.h"

namespace om::wire {

// The turns of the current branch of an object with "chat_messages": `id` is the user message's uuid and
// `aliases` are the replies'. A message that got no reply has an empty `assistant`. `origin` is left empty.
std::vector<Turn> claude_ai_turns(json::Value conversation);

}  // namespace om::wire
