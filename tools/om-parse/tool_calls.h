// Finds the tool calls that ran a command, edited a file or wrote a plan. Agents use much the same names for
// their tools, so there is one list for all of them.
#pragma once

#include <string_view>

#include "common/base/json/value.h"
#include "tools/om-parse/conversation.h"

namespace om::parse {

// Whether note_tool_call() records anything for a tool with this name.
bool is_noted_tool(std::string_view name);

// `input` is the call's arguments: an object, a string that holds one, or a bare patch.
void note_tool_call(Conversation& conversation, std::string_view call, std::string_view name,
                    json::Value input);

}  // namespace om::parse
