// Whose words a memory is: the user's, or an assistant's. See onememory-records(5).
#pragma once

#include <string_view>

#include "common/store/records/memory.h"

namespace om {

// Of what came through MCP. Even the "user" of such a turn was typed by an assistant.
constexpr std::string_view kAssistantSource = "mcp";

// Marks a memory that a dream drew from an assistant's words, such as a reply.
constexpr std::string_view kVoiceField = "voice";

inline bool is_assistants(const Memory& memory) {
  return memory.by == Author::kAssistant ||
         (memory.by != Author::kUser && !find_extra(memory.extra, kVoiceField).empty());
}

// Follows the text of such a memory wherever that is shown.
constexpr std::string_view kAssistantsNote = " (written by an assistant)";

inline std::string_view voice_note(const Memory& memory) {
  return is_assistants(memory) ? kAssistantsNote : "";
}

}  // namespace om
