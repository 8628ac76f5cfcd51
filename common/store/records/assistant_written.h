// Tells memories that an assistant wrote from those that the user wrote. See onememory-records(5).
#pragma once

#include <string_view>

#include "common/store/records/memory.h"

namespace om {

// The source of records that came through MCP. An assistant wrote all of such a turn, even its "user" text.
constexpr std::string_view kAssistantSource = "mcp";

// This field marks a memory that a dream derived from an assistant's words, such as a reply.
constexpr std::string_view kVoiceField = "voice";

inline bool is_by_assistant(const Memory& memory) {
  return memory.by == Author::kAssistant ||
         (memory.by != Author::kUser && !find_extra(memory.extra, kVoiceField).empty());
}

// Appended to the text of such a memory wherever it is shown.
constexpr std::string_view kAssistantNote = " (written by an assistant)";

inline std::string_view assistant_note(const Memory& memory) {
  return is_by_assistant(memory) ? kAssistantNote : "";
}

}  // namespace om
