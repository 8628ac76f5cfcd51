// OpenAI's Responses API over POST and WebSocket, and what Codex adds to it.
#include <algorithm>
#include <array>
#include <deque>
#include <limits>
#include <map>
#include <utility>

#include "common/wire/api_decoder.h"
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

// Unanswered prompts, keyed by the id of the last response and of the conversation. A request that refers to
// one of these sends only what is new, such as a tool's result.
struct OpenPrompts : Recent<PromptFinder> {};

// One request, and its response as read so far.
struct Response : ApiCall {
  struct Item {
    std::string id;
    std::string text;
    bool is_message = true;
    bool visible = true;
  };

  Response(json::Value body, const Request& request);
  void read_input(json::Value item);
  void read_codex_metadata(json::Value body, const Request& request);
  void read(std::string_view type, json::Value event);
  void read_item(std::int64_t index, json::Value item);
  void read_summary(json::Value response);

  std::string previous_id;
  std::map<std::int64_t, Item> items;
  std::int64_t last_index = 0;
};

Response::Response(json::Value body, const Request& request) : ApiCall("openai_api", request) {
  if (body["input"].is_string()) prompt.message(body["input"]);
  for (const json::Value item : body["input"].items()) read_input(item);
  offers_tools = body["tools"].size() > 0;
  update(result.turn.model, body["model"]);
  const std::string_view conversation = body["conversation"].str(body["conversation"]["id"].str());
  if (!conversation.empty()) result.turn.conversation = conversation;
  previous_id = body["previous_response_id"].str(conversation);
  sends_history = previous_id.empty();
  const bool is_warm_up = body["generate"].is_false();
  if (is_warm_up || (body["background"].is_true() && !body["stream"].is_true())) mark_step(result);
  if (!is_warm_up) read_codex_metadata(body, request);
}

void Response::read_input(json::Value item) {
  const std::string_view role = item["role"].str();
  // Newer versions of Codex label each part. The labels identify injected context that its text would not
  // reveal.
  const json::Value kinds = item["internal_chat_message_metadata_passthrough"]["content_item_kinds"];
  const auto is_users = [](json::Value kind) { return kind.str().starts_with("user."); };
  if (role == "user" && kinds.size() > 0 &&
      std::none_of(kinds.items().begin(), kinds.items().end(), is_users)) {
    prompt.instructions(item["content"]);
  } else if (role == "user") {
    prompt.message(item["content"], item["id"].str());
  } else if (role == "assistant" ? item["phase"].str() != "commentary" : is_client_tool_call(item)) {
    prompt.reply(role != "assistant");
  }
}

void Response::read_codex_metadata(json::Value body, const Request& request) {
  constexpr std::string_view kName = "x-codex-turn-metadata";
  const json::Value own = body["client_metadata"][kName];
  const json::Document document(own.str(request.headers.get(kName)));
  const json::Value metadata = document.root();
  if (metadata["thread_source"].str("user") != "user" || body["client_metadata"]["x-openai-subagent"])
    mark_background(result);
  // A WebSocket's headers describe only its first request, apart from the thread.
  if (!own && request.method == "GET") return;
  if (metadata["request_kind"].str("turn") != "turn") mark_background(result);
  task = metadata["turn_id"].str();
}

void Response::read(std::string_view type, json::Value event) {
  // The index is capped so that incrementing it cannot overflow.
  const std::int64_t next = last_index + (type == "response.output_item.added" ? 1 : 0);
  last_index =
      std::min<std::int64_t>(event["output_index"].integer().value_or(next), std::numeric_limits<int>::max());
  if (type == "response.output_text.delta" || type == "response.refusal.delta") {
    items[last_index].text += event["delta"].str();
  } else if (type == "response.output_item.added" || type == "response.output_item.done") {
    // Some servers omit the index, and may send an item only when it is done.
    const bool is_another = items.contains(last_index) && !items[last_index].id.empty() &&
                            items[last_index].id != event["item"]["id"].str();
    if (!event["output_index"] && is_another) ++last_index;
    read_item(last_index, event["item"]);
  } else if (type == "error" || type == "response.failed") {
    mark_failed(result);
  } else {
    read_summary(type.empty() ? event : event["response"]);
  }
}

void Response::read_item(std::int64_t index, json::Value item) {
  if (is_client_tool_call(item)) mark_step(result);
  Item& kept = items[index];
  update(kept.id, item["id"]);
  kept.is_message = item["type"].str("message") == "message";
  kept.visible = kept.is_message && item["phase"].str() != "commentary";
  if (item["content"].size() > 0) kept.text.clear();
  for (const json::Value part : item["content"].items()) kept.text += part["text"].str(part["refusal"].str());
}

void Response::read_summary(json::Value response) {
  update(reply_id, response["id"]);
  update(result.turn.model, response["model"]);
  if (response["error"] || response["status"].str() == "failed") mark_failed(result);
  if (response["output"].size() > 0) items.clear();
  for (const json::Value item : response["output"].items()) read_item(std::ssize(items), item);
}

class OpenAiResponses final : public ApiDecoder {
 public:
  using ApiDecoder::ApiDecoder;

 private:
  // A socket's requests are answered in order within each lane.
  struct Lane {
    std::deque<Response> responses;
    bool after_error = false;
  };

  void on_request(json::Value body) override {
    const bool on_socket = request().method == "GET";
    if (on_socket && body["type"].str() != "response.create") return;
    lanes_[std::string(body["stream_id"].str())].responses.emplace_back(body, request());
  }

  void on_event(std::string_view name, json::Value event) override {
    const auto found = lanes_.find(event["stream_id"].str());
    if (found == lanes_.end() || found->second.responses.empty()) return;
    Lane& lane = found->second;
    const std::string_view type = event["type"].str(name);
    // A server may report one failure with both events. The second must not fail the next response.
    if (std::exchange(lane.after_error, type == "error") && type == "response.failed") return;
    lane.responses.front().read(type, event);
    if (type == "response.completed" || type == "response.incomplete" || type == "response.failed" ||
        type == "error") {
      report_reply(lane.responses.front());
      lane.responses.pop_front();
    }
  }

  void on_end() override {
    for (auto& [name, lane] : lanes_) {
      if (!lane.responses.empty()) report_reply(lane.responses.front());
    }
  }

  void report_reply(Response& response) {
    OpenPrompts& open = shared<OpenPrompts>();
    const PromptFinder* earlier = open.find(response.previous_id);
    if (earlier != nullptr && !response.prompt.found()) {
      response.prompt = *earlier;
      response.prompt.reply(true);
    }
    if (response.result.kind == ResultKind::kStep) {
      for (const std::string& key : {response.reply_id, response.result.turn.conversation}) {
        open.put(key, response.prompt, response.prompt.size());
      }
    }
    Reply reply;
    for (const auto& [index, item] : response.items) {
      if (item.visible) reply.add(item.text);
      if (item.is_message) add_alias(response.result.turn, item.id);
    }
    report_call(response, reply.text());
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
