// The Anthropic Messages API, and what Claude Code adds to it.
#include <array>

#include "common/base/util/strings.h"
#include "common/wire/api_decoder.h"
#include "common/wire/services/anthropic_stream.h"

namespace om::wire {
namespace {

// Claude Code's "user_id" is JSON in a string, and used to be "user_..._session_<uuid>".
std::string claude_code_session(std::string_view user_id) {
  constexpr std::string_view kMark = "_session_";
  if (user_id.starts_with("user_") && contains(user_id, kMark)) {
    return std::string(user_id.substr(user_id.rfind(kMark) + kMark.size()));
  }
  return std::string(json::Document(user_id).root()["session_id"].str());
}

class AnthropicDecoder final : public ApiDecoder {
 public:
  using ApiDecoder::ApiDecoder;

 private:
  void on_request(json::Value body) override {
    call_.prompt.instructions(body["system"]);
    for (const json::Value message : body["messages"].items()) {
      const std::string_view role = message["role"].str();
      if (role == "user") call_.prompt.message(message["content"]);
      if (role == "assistant") call_.prompt.reply(has_block(message["content"], "tool_use"));
      if (role == "system") call_.prompt.instructions(message["content"]);
    }
    call_.offers_tools = body["tools"].size() > 0;
    Turn& turn = call_.result.turn;
    update(turn.model, body["model"]);
    if (std::string session = claude_code_session(body["metadata"]["user_id"].str()); !session.empty()) {
      call_.agent = Agent::kClaudeCode;
      if (turn.conversation.empty()) turn.conversation = std::move(session);
    }
    if (const bool is_quota_probe = body["max_tokens"].integer() == 1; is_quota_probe)
      mark_background(call_.result);
  }

  void on_event(std::string_view /*name*/, json::Value event) override {
    reply_.read(event);
    if (reply_.ended) finish();
  }

  void on_end() override {
    if (reply_.failed) mark_failed(call_.result);
    if (reply_.stop_reason == "tool_use" || reply_.stop_reason == "pause_turn") mark_step(call_.result);
    if (!reply_.model.empty()) call_.result.turn.model = reply_.model;
    call_.reply_id = reply_.id;
    report_call(call_, reply_.text.text());
  }

  ApiCall call_{"anthropic_api", request()};
  AnthropicReply reply_;
};

}  // namespace

void AnthropicReply::read(json::Value event) {
  const std::string_view type = event["type"].str();
  if (type == "content_block_delta") {
    if (const json::Value delta = event["delta"]; delta["type"].str() == "text_delta")
      text.append(delta["text"].str());
  } else if (type == "content_block_start") {
    text.add_block(event["content_block"]);
  } else if (type == "message_delta") {
    update(stop_reason, event["delta"]["stop_reason"]);
  } else if (type == "message_stop") {
    ended = true;
  } else if (type == "error" || event["error"]) {
    failed = true;
  } else if (type == "message_start" || event["content"].is_array()) {
    const json::Value message = type == "message_start" ? event["message"] : event;
    update(id, message["id"]);
    update(model, message["model"]);
    update(stop_reason, message["stop_reason"]);
    for (const json::Value block : message["content"].items()) text.add_block(block);
  }
}

Endpoints anthropic() {
  static constexpr auto kEndpoints = std::to_array<Endpoint>({
      {"POST", "api.anthropic.com", "/v1/messages", make<AnthropicDecoder>},
      {"POST", kCompatibleHost, "**/v1/messages", make<AnthropicDecoder>},
  });
  return kEndpoints;
}

}  // namespace om::wire
