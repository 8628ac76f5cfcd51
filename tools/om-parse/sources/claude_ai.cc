// The export of Claude.ai and Claude Desktop: an array of conversations, and a file of what Claude remembers.
#include <unordered_map>

#include "common/wire/claude_ai_messages.h"
#include "tools/om-parse/conversation.h"
#include "tools/om-parse/imports.h"
#include "tools/om-parse/text.h"

namespace om::parse::claude_ai {
namespace {

bool recognises(json::Value entry) {
  return entry["chat_messages"].is_array() || entry["conversations_memory"].exists() ||
         entry["project_memories"].exists() || entry["memory_files"].exists();
}

void read_memories(json::Value account, std::vector<Memory>& memories) {
  add_statements(memories, account["conversations_memory"].str(), {});
  for (const json::Member project : account["project_memories"].members()) {
    add_statements(memories, project.value.str(), {.category = Category::kProjectContext});
  }
  for (const json::Value file : account["memory_files"].items()) {
    const std::optional<Time> written = time_of(file["updated_at"]);
    add_statements(memories, file["content"].str(),
                   {.category = category_like(file["path"].str()), .created = written, .updated = written});
  }
}

// claude_ai_turns() joins neighbouring text blocks directly, because citations split sentences into blocks.
// In a message without citations the blocks are separate paragraphs.
void separate_parts(json::Value conversation, std::vector<Turn>& turns) {
  std::unordered_map<std::string_view, json::Value> contents;
  for (const json::Value message : conversation["chat_messages"].items()) {
    const json::Value content = message["content"];
    const auto cites = [](json::Value block) { return block["citations"].size() > 0; };
    if (content.size() > 1 && std::ranges::none_of(content.items(), cites))
      contents[message["uuid"].str()] = content;
  }
  for (Turn& turn : turns) {
    if (turn.aliases.size() == 1 && contents.contains(turn.aliases[0]))
      turn.assistant = text_of(contents[turn.aliases[0]]);
  }
}

// Replies from before thinking had its own block type have it inside their text.
void remove_thinking(Turn& turn) {
  for (const std::string_view name : {"antThinking", "antthinking"}) {
    const std::string open = std::string("<").append(name).append(">");
    const std::string close = std::string("</").append(name).append(">");
    if (!between(turn.assistant, open, close)) continue;
    std::string visible;
    for (std::string_view rest = turn.assistant; !rest.empty();
         rest = text_after(rest.substr(text_before(rest, open).size()), close))
      add_paragraph(visible, text_before(rest, open));
    turn.assistant = std::move(visible);
    turn.parser_revision = kParserRevision;
  }
}

void read(Entries& entries, Reading& reading) {
  while (const json::Value entry = entries.next()) {
    if (entry["chat_messages"].size() > 0) reading.note_unknown_entry();
    std::vector<Turn> turns = wire::claude_ai_turns(entry);
    separate_parts(entry, turns);
    for (Turn& turn : turns) remove_thinking(turn);
    send_turns(reading, std::move(turns));
    read_memories(entry, reading.memories);
  }
}

}  // namespace

extern constexpr Source kSource{.name = "claude_ai", .json = {recognises, read}};

}  // namespace om::parse::claude_ai
