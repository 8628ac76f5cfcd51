// ChatGPT's messages, which are alike in its streams, its history responses and its exports.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/json/value.h"
#include "common/store/records/turn.h"

namespace om::wire {

// Whether the page shows `message` as said by `role`, "user" or "assistant".
bool is_visible_chatgpt_message(json::Value message, std::string_view role);

// Trimmed. A reply's markers are resolved: an entity or a link gives its name, a citation nothing.
std::string chatgpt_text(json::Value message);
std::string resolve_chatgpt_markers(std::string_view text);

std::optional<Time> chatgpt_time(json::Value message);

// Every message of a conversation's current branch, hidden ones too, oldest first. `conversation` has a
// "mapping" tree or a flat list of "messages".
std::vector<json::Value> chatgpt_branch(json::Value conversation);

// The turns of that branch: `id` is the user message's and `aliases` are the replies'. A message that got no
// visible reply has an empty `assistant`. `origin` is left empty.
std::vector<Turn> chatgpt_turns(json::Value conversation);

}  // namespace om::wire
