// Reads ChatGPT's messages, which have the same form in its streams, history responses and exports.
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

// Returns the trimmed text. In a reply, markers for entities and links become their names, and citations are
// removed.
std::string chatgpt_text(json::Value message);
std::string resolve_chatgpt_markers(std::string_view text);

std::optional<Time> chatgpt_time(json::Value message);

// Returns every message of a conversation's current branch, including hidden ones, oldest first.
// `conversation` has a "mapping" tree or a flat list of "messages".
std::vector<json::Value> chatgpt_branch(json::Value conversation);

// Returns the turns of that branch. `id` is the id of the user's message, and `aliases` are those of the
// replies. A message without a visible reply has an empty `assistant`. `origin` is left empty.
std::vector<Turn> chatgpt_turns(json::Value conversation);

}  // namespace om::wire
