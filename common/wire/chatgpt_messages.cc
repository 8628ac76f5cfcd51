#include "common/wire/chatgpt_messages.h"

#include <algorithm>
#include <unordered_map>

#include "common/base/json/document.h"
#include "common/base/util/strings.h"
#include "common/wire/reply.h"

namespace om::wire {
namespace {

constexpr std::string_view kMarkerOpen = "\uE200";
constexpr std::string_view kMarkerClose = "\uE201";
constexpr std::string_view kMarkerArgument = "\uE202";

// Returns the text that the page shows for a marker. `marker` is given without its brackets.
std::string marker_label(std::string_view marker) {
  const bool is_entity = consume(marker, "entity");
  if (!(is_entity || consume(marker, "url")) || !consume(marker, kMarkerArgument)) return {};
  const std::string_view first = marker.substr(0, marker.find(kMarkerArgument));
  return std::string(is_entity ? json::Document(first).root()[1].str() : first);
}

void drop_trailing_blanks(std::string& text) { text.erase(text.find_last_not_of(' ') + 1); }

// Older replies cite as 【5†source】. Brackets without the number and the dagger are ordinary punctuation.
std::string without_dagger_citations(std::string_view text) {
  constexpr std::string_view kOpen = "【";
  constexpr std::string_view kClose = "】";
  constexpr std::size_t kLongest = 300;
  std::string kept;
  for (std::size_t open = text.find(kOpen); open != std::string_view::npos; open = text.find(kOpen)) {
    kept += text.substr(0, open);
    text.remove_prefix(open + kOpen.size());
    const std::string_view near = text.substr(0, kLongest);
    const std::size_t digits = near.find_first_not_of("0123456789:");
    const std::size_t close = near.find(kClose);
    if (close != std::string_view::npos && digits > 0 && near.substr(digits).starts_with("†")) {
      drop_trailing_blanks(kept);
      text.remove_prefix(close + kClose.size());
    } else {
      kept += kOpen;
    }
  }
  return kept += text;
}

std::string_view transcription(json::Value part) {
  return part["content_type"].str() == "audio_transcription" ? part["text"].str() : "";
}

using MappingNodes = std::unordered_map<std::string_view, json::Value>;

std::string_view newest_leaf(json::Value mapping) {
  MappingNodes parents;
  for (const auto [id, node] : mapping.members()) parents.emplace(node["parent"].str(), node);
  std::string_view newest;
  std::optional<Time> newest_time;
  for (const auto [id, node] : mapping.members()) {
    const std::optional<Time> time = chatgpt_time(node["message"]);
    if (parents.contains(id) || time < newest_time) continue;
    newest = id;
    newest_time = time;
  }
  return newest;
}

// A Deep Research report is a message inside the state of the widget that shows it. That state is JSON, which
// is usually stored as a string.
std::string research_report(json::Value message) {
  const json::Value state = message["metadata"]["chatgpt_sdk"]["widget_state"];
  if (!state) return {};
  const json::Document parsed(state.str("{}"));
  return chatgpt_text((state.is_string() ? parsed.root() : state)["report_message"]);
}

}  // namespace

bool is_visible_chatgpt_message(json::Value message, std::string_view role) {
  const std::string_view type = message["content"]["content_type"].str("text");
  const json::Value metadata = message["metadata"];
  return message["author"]["role"].str() == role && message["recipient"].str("all") == "all" &&
         message["channel"].str("final") == "final" && (type == "text" || type == "multimodal_text") &&
         !metadata["is_visually_hidden_from_conversation"].is_true() &&
         !metadata["is_thinking_preamble_message"].is_true() && !metadata["is_user_system_message"].is_true();
}

std::string resolve_chatgpt_markers(std::string_view text) {
  std::string resolved;
  while (!text.empty()) {
    const std::size_t open = text.find(kMarkerOpen);
    resolved += text.substr(0, open);
    if (open == std::string_view::npos) break;
    text.remove_prefix(open + kMarkerOpen.size());
    const std::size_t close = text.find(kMarkerClose);
    if (close == std::string_view::npos) break;
    const std::string label = marker_label(text.substr(0, close));
    if (label.empty()) drop_trailing_blanks(resolved);
    resolved += label;
    text.remove_prefix(close + kMarkerClose.size());
  }
  return without_dagger_citations(resolved);
}

std::string chatgpt_text(json::Value message) {
  const json::Value parts = message["content"]["parts"];
  if (message["author"]["role"].str() != "assistant") {
    std::string text;
    for (const json::Value part : parts.items()) add_part(text, part.str(transcription(part)));
    return std::string(trim(text));
  }
  // A reply that is shown as a generated layout also has a Markdown version.
  Reply reply;
  reply.add(message["metadata"]["model_dil_v2"]["fallbackMarkdown"].str());
  if (reply.text().empty()) {
    for (const json::Value part : parts.items()) {
      if (part.is_string()) {
        reply.append(part.str());
      } else {
        reply.add(transcription(part));
      }
    }
  }
  return std::string(trim(resolve_chatgpt_markers(reply.text())));
}

std::optional<Time> chatgpt_time(json::Value message) {
  const json::Value time = message["create_time"];
  return time.number() ? from_unix_time(*time.number()) : parse_time(time.str());
}

std::vector<json::Value> chatgpt_branch(json::Value conversation) {
  const json::Value mapping = conversation["mapping"];
  if (!mapping.is_object()) {
    const auto messages = conversation["messages"].items();
    return {messages.begin(), messages.end()};
  }
  MappingNodes unvisited;
  for (const auto [id, node] : mapping.members()) unvisited.emplace(id, node);
  std::string_view id = conversation["current_node"].str();
  if (!unvisited.contains(id)) id = newest_leaf(mapping);

  std::vector<json::Value> branch;
  while (const auto node = unvisited.extract(id)) {
    if (const json::Value message = node.mapped()["message"]) branch.push_back(message);
    id = node.mapped()["parent"].str();
  }
  std::ranges::reverse(branch);
  return branch;
}

std::vector<Turn> chatgpt_turns(json::Value conversation) {
  const Turn common{
      .source = "chatgpt",
      .conversation = std::string(conversation["conversation_id"].str(conversation["id"].str())),
      .model = std::string(conversation["default_model_slug"].str())};
  std::vector<Turn> turns;
  std::optional<Time> latest = chatgpt_time(conversation);
  Reply reply;
  const auto close_turn = [&] {
    if (!turns.empty()) turns.back().assistant = reply.text();
    reply = {};
  };
  for (const json::Value message : chatgpt_branch(conversation)) {
    if (const auto time = chatgpt_time(message)) latest = time;
    if (is_visible_chatgpt_message(message, "user")) {
      close_turn();
      Turn& turn = turns.emplace_back(common);
      turn.id = message["id"].str();
      turn.time = latest;
      turn.user = chatgpt_text(message);
    } else if (!turns.empty() && is_visible_chatgpt_message(message, "assistant")) {
      Turn& turn = turns.back();
      reply.add(chatgpt_text(message));
      if (const std::string_view id = message["id"].str(); !id.empty()) turn.aliases.emplace_back(id);
      turn.model = std::string(message["metadata"]["model_slug"].str(turn.model));
    } else if (!turns.empty()) {
      // Several messages can carry the same widget.
      if (const std::string report = research_report(message);
          !report.empty() && !contains(reply.text(), report))
        reply.add(report);
    }
  }
  close_turn();
  std::erase_if(turns, [](const Turn& turn) { return turn.user.empty(); });
  return turns;
}

}  // namespace om::wire
