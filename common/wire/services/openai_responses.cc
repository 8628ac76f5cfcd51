// OpenAI's Responses API over POST and WebSocket, and what Codex adds to it.
#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <utility>

#include "common/wire/decoder.h"
#include "common/wire/prompt.h"
#include "common/wire/recent.h"
#include "common/wire/reply.h"

namespace om::wire {
namespace {

// The server runs its own tools, such as web_search_call, within the one response.
bool is_client_tool_call(json::Value item) {
  constexpr std::array kTypes{"function_call", "custom_tool_call", "local_shell_call",    "shell_call",
                              "computer_call", "apply_patch_call", "mcp_approval_request"};
  return std::ranges::count(kTypes, item["type"].str()) != 0 || item["execution"].str() == "client";
}

// Prompts that still await their answer, by the id of the last response and of the conversation. A request
// that names one of those sends only what is new, such as a tool's result.
struct OpenPrompts : Recent<PromptFinder> {};

// One request, and its response as far as it has come.
struct Response {
  struct Item {
    std::string id;
    std::string text;
    bool is_message = true;
    bool visible = true;
  };

  Response(json::Value body, const Headers& headers);
  void read(std::string_view type, json::Value event);
  void read_item(std::int64_t index, json::Value item);
  void read_summary(json::Value response);

  Finding finding = turn_of("openai_api");
  PromptFinder prompt;
  std::string previous_id;
  std::string id;
  std::map<std::int64_t, Item> items;
  std::int64_t last_index = 0;
};

Response::Response(json::Value body, const Headers& headers) {
  prompt.message(body["input"].is_string() ? body["input"] : json::Value());
  for (const json::Value item : body["input"].items()) {
    if (item["role"].str() == "user") prompt.message(item["content"]);
    if (item["role"].str() == "assistant" && item["phase"].str() != "commentary") prompt.answered();
  }
  update(finding.turn.model, body["model"]);
  update(finding.turn.conversation,
         body["conversation"].is_object() ? body["conversation"]["id"] : body["conversation"]);
  previous_id = body["previous_response_id"].str(finding.turn.conversation);
  read_agent_headers(headers, true, finding);

  constexpr std::string_view kMetadata = "x-codex-turn-metadata";
  // On a socket the headers are those of the handshake, and speak only for its first request.
  const bool on_socket = body["type"].str() == "response.create";
  const json::Document codex(body["client_metadata"][kMetadata].str(headers.get(kMetadata)));
  const std::string_view kind = codex.root()["request_kind"].str("turn");
  const bool is_stale = on_socket && !body["client_metadata"][kMetadata];
  if (body["generate"].is_false()) {
    mark_step(finding);
  } else if (codex.root()["thread_source"].str("user") != "user" || (kind != "turn" && !is_stale) ||
             body["client_metadata"]["x-openai-subagent"]) {
    mark_side(finding);
  }
}

void Response::read(std::string_view type, json::Value event) {
  last_index =
      event["output_index"].integer().value_or(last_index + (type == "response.output_item.added" ? 1 : 0));
  if (type == "response.output_text.delta" || type == "response.refusal.delta") {
    items[last_index].text += event["delta"].str();
  } else if (type == "response.output_item.added" || type == "response.output_item.done") {
    // Lean servers number nothing, and may send an item only when it is done.
    const bool is_another = items.contains(last_index) && !items[last_index].id.empty() &&
                            items[last_index].id != event["item"]["id"].str();
    if (!event["output_index"] && is_another) ++last_index;
    read_item(last_index, event["item"]);
  } else if (type == "error" || type == "response.failed") {
    mark_failed(finding);
  } else {
    read_summary(type.empty() ? event : event["response"]);
  }
}

void Response::read_item(std::int64_t index, json::Value item) {
  if (is_client_tool_call(item)) mark_step(finding);
  Item& kept = items[index];
  update(kept.id, item["id"]);
  kept.is_message = item["type"].str("message") == "message";
  kept.visible = kept.is_message && item["phase"].str() != "commentary";
  if (item["content"].size() > 0) kept.text.clear();
  for (const json::Value part : item["content"].items()) kept.text += part["text"].str(part["refusal"].str());
}

void Response::read_summary(json::Value response) {
  update(id, response["id"]);
  update(finding.turn.model, response["model"]);
  if (response["error"] || response["status"].str() == "failed") mark_failed(finding);
  if (response["output"].size() > 0) items.clear();
  for (const json::Value item : response["output"].items()) read_item(std::ssize(items), item);
}

class OpenAiResponses final : public Decoder {
 public:
  using Decoder::Decoder;

 private:
  // A socket's requests are answered in order within each lane.
  struct Lane {
    std::deque<Response> responses;
    bool after_error = false;
  };

  void on_request(json::Value body) override {
    const bool on_socket = request().method == "GET";
    if (on_socket && body["type"].str() != "response.create") return;
    Response& response =
        lanes_[std::string(body["stream_id"].str())].responses.emplace_back(body, request().headers);
    response.finding.turn.time = request().time;
    if (body["background"].is_true() && !body["stream"].is_true()) mark_step(response.finding);
  }

  void on_event(std::string_view name, json::Value event) override {
    const auto found = lanes_.find(event["stream_id"].str());
    if (found == lanes_.end() || found->second.responses.empty()) return;
    Lane& lane = found->second;
    const std::string_view type = event["type"].str(name);
    // One failure may be told twice, and the second is not the next response's.
    if (std::exchange(lane.after_error, type == "error") && type == "response.failed") return;
    lane.responses.front().read(type, event);
    if (type == "response.completed" || type == "response.incomplete" || type == "response.failed" ||
        type == "error") {
      conclude(lane.responses.front());
      lane.responses.pop_front();
    }
  }

  void on_end() override {
    for (auto& [name, lane] : lanes_) {
      if (!lane.responses.empty()) conclude(lane.responses.front());
    }
  }

  void conclude(Response& response) {
    Finding& finding = response.finding;
    OpenPrompts& open = shared<OpenPrompts>();
    if (const PromptFinder* earlier = open.find(response.previous_id);
        earlier != nullptr && !response.prompt.found()) {
      response.prompt = *earlier;
    }
    response.prompt.fill(finding);
    for (const std::string& key : {response.id, finding.turn.conversation}) {
      if (finding.verdict == Verdict::kStep) open.put(key, response.prompt, finding.turn.user.size());
    }

    identify_by_reply(finding.turn, response.id);
    Reply reply;
    for (const auto& [index, item] : response.items) {
      if (item.visible) reply.add(item.text);
      if (item.is_message) add_alias(finding.turn, item.id);
    }
    finding.turn.assistant = reply.text();
    report(std::move(finding));
  }

  std::map<std::string, Lane, std::less<>> lanes_;
};

}  // namespace

Endpoints openai_responses() {
  static constexpr auto kEndpoints = std::to_array<Endpoint>({
      {"POST", "api.openai.com", "/v1/responses", make<OpenAiResponses>},
      {"GET", "api.openai.com", "/v1/responses", make<OpenAiResponses>},
      {"POST", "chatgpt.com", "/backend-api/codex/responses", make<OpenAiResponses>},
      {"GET", "chatgpt.com", "/backend-api/codex/responses", make<OpenAiResponses>},
      {"POST", kCompatibleHost, "**/responses", make<OpenAiResponses>},
      {"GET", kCompatibleHost, "**/responses", make<OpenAiResponses>},
  });
  return kEndpoints;
}

}  // namespace om::wire
