// Code shared by the readers of Cursor's two stores. The editor's database and the agent's transcripts can
// hold the same chat.
#pragma once

#include <string>
#include <string_view>

#include "tools/om-parse/conversation.h"
#include "tools/om-parse/text.h"
#include "tools/om-parse/turn_names.h"

namespace om::parse::cursor {

// Transcripts give messages no ids, so both readers also give each turn one of TurnNames, with this prefix.
constexpr std::string_view kNamePrefix = "cursor:";

// Whether the prompt is one that Cursor sends itself, to build a plan or to report on background work.
inline bool is_own_query(std::string_view text) {
  return contains(text, "Implement the plan as specified, it is attached for your reference.") ||
         starts_with_any(text, {"Briefly inform the user about the task result",
                                "Perform any necessary follow-up actions in response"});
}

// Also removes the template that follows one of the user's own slash commands.
inline wire::TypedText typed_text(std::string_view text) {
  if (is_own_query(text)) return {};
  return {std::string(trim(without_spans(text, "\n--- Cursor Command: ", "\n--- End Command ---")))};
}

bool is_editor_database(const Database& database);
void read_editor_database(const Database& database, Reading& reading);

// Whether the editor's database is among the files of this run, and holds that chat.
bool editor_has(const Reading& reading, std::string_view chat);

}  // namespace om::parse::cursor
