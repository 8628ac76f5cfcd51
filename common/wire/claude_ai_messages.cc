#include "common/wire/claude_ai_messages.h"

#include <algorithm>
#include <unordered_map>

#include "common/base/util/strings.h"
#include "common/wire/reply.h"

namespace om::wire {
namespace {

std::optional<Time> created_at(json::Value object) { return parse_time(object["created_at"].str()); }

// If messages name their parents, the list also contains the branches that edits and retries abandoned.
std::vector<json::Value> claude_ai_branch(json::Value conversation) {
  const auto all = conversation["chat_messages"].items();
  std::unordered_map<std::string_view, json::Value> unvisited;
  json::Value newest;
  for (const json::Value message : all) {
    unvisited.emplace(message["uuid"].str(), message);
    if (created_at(message) >= created_at(newest)) newest = message;
  }
  unvisited.erase("");
  const auto has_parent = [&](json::Value message) {
    return unvisited.contains(message["parent_message_uuid"].str());
  };
  if (std::none_of(all.begin(), all.end(), has_parent)) return {all.begin(), all.end()};

  std::string_view id = conversation["current_leaf_message_uuid"].str();
  if (!unvisited.contains(id)) id = newest["uuid"].str();
  std::vector<json::Value> branch;
  while (const auto node = unvisited.extract(id)) {
    branch.push_back(node.mapped());
    id = node.mapped()["parent_message_uuid"].str();
  }
  std::ranges::reverse(branch);
  return branch;
}

// The "text" field includes thinking and placeholders for tool calls, so it is used only if there are no
// blocks.
std::string claude_ai_prompt(json::Value message) {
  std::string text(message["content"].size() == 0 ? message["text"].str() : "");
  for (const json::Value block : message["content"].items()) {
    if (block["type"].str() == "text") add_part(text, block["text"].str());
  }
  return std::string(trim(text));
}

void add_claude_ai_reply(Reply& reply, json::Value message) {
  reply.add(message["content"].size() == 0 ? message["text"].str() : "");
  for (const json::Value block : message["content"].items()) reply.add_block(block);
}

}  // namespace

std::vector<Turn> claude_ai_turns(json::Value conversation) {
  const Turn common{.source = "claude_ai",
                    .conversation = std::string(conversation["uuid"].str()),
                    .time = created_at(conversation),
                    .model = std::string(conversation["model"].str())};
  std::vector<Turn> turns;
  Reply reply;
  const auto close_turn = [&] {
    if (!turns.empty()) turns.back().assistant = reply.text();
    reply = {};
  };
  for (const json::Value message : claude_ai_branch(conversation)) {
    const std::string_view id = message["uuid"].str();
    if (message["sender"].str() == "human") {
      close_turn();
      Turn& turn = turns.emplace_back(common);
      turn.id = id;
      if (const auto time = created_at(message)) turn.time = time;
      turn.user = claude_ai_prompt(message);
    } else if (!turns.empty() && message["sender"].str() == "assistant") {
      add_claude_ai_reply(reply, message);
      if (!id.empty()) turns.back().aliases.emplace_back(id);
    }
  }
  close_turn();
  std::erase_if(turns, [](const Turn& turn) { return turn.user.empty(); });
  return turns;
}

}  // namespace om::wire
