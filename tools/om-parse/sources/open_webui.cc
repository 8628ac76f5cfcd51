// Open WebUI's export: an array of chats, each a tree of messages.
#include <unordered_map>

#include "tools/om-parse/conversation.h"
#include "tools/om-parse/text.h"

namespace om::parse::open_webui {
namespace {

// Old exports have no "chat" level.
json::Value chat_in(json::Value entry) { return entry["chat"].is_object() ? entry["chat"] : entry; }

bool recognises(json::Value entry) {
  const json::Value chat = chat_in(entry);
  return chat["history"]["messages"].is_object() ||
         (entry["chat"] && chat["messages"].is_array() && chat["models"]);
}

// The branch that is shown, oldest message first.
std::vector<json::Value> shown_messages(json::Value chat) {
  std::unordered_map<std::string_view, json::Value> by_id;
  std::string_view id;
  for (const auto [key, message] : chat["history"]["messages"].members()) by_id.emplace(id = key, message);
  if (by_id.empty()) return {chat["messages"].items().begin(), chat["messages"].items().end()};
  if (const std::string_view current = chat["history"]["currentId"].str(); by_id.contains(current))
    id = current;

  std::vector<json::Value> branch;
  while (const auto node = by_id.extract(id)) {  // Removing each node stops a cycle of parents.
    branch.push_back(node.mapped());
    id = node.mapped()["parentId"].str();
  }
  std::ranges::reverse(branch);
  return branch;
}

// Thinking and tool calls are folded into the text. Recent versions keep the text in a list of outputs.
std::string visible_reply(json::Value message) {
  std::string text = text_of(message["content"]);
  if (text.empty()) {
    for (const json::Value item : message["output"].items()) {
      if (item["type"].str() != "message") continue;
      for (const json::Value part : item["content"].items()) add_paragraph(text, part["text"].str());
    }
  }
  return without_spans(without_spans(text, "<details type=", "</details>"), "<think>", "</think>");
}

void read_chat(json::Value entry, Reading& reading) {
  const json::Value chat = chat_in(entry);
  std::vector<Turn> turns;
  for (const json::Value message : shown_messages(chat)) {
    const std::string_view role = message["role"].str();
    if (role == "user") {
      turns.push_back({.id = std::string(message["id"].str()),
                       .conversation = std::string(entry["id"].str(chat["id"].str())),
                       .time = time_of(message["timestamp"] ? message["timestamp"] : chat["timestamp"]),
                       .user = text_of(message["content"])});
    } else if (role == "assistant" && !turns.empty()) {
      add_paragraph(turns.back().assistant, visible_reply(message));
      turns.back().model = message["model"].str();
    } else if (role != "system") {
      reading.note_unknown_entry();
    }
  }
  send_turns(reading, std::move(turns));
}

void read(Entries& entries, Reading& reading) {
  while (const json::Value entry = entries.next()) read_chat(entry, reading);
}

}  // namespace

extern constexpr Source kSource{.name = "open_webui", .json = {recognises, read}, .goes_by_wording = true};

}  // namespace om::parse::open_webui
