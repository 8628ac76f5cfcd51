// claude.ai's interface of server-sent events, and its history. The newer one is in claude_ai_timeline.cc.
#include <array>

#include "common/base/util/strings.h"
#include "common/wire/aliases.h"
#include "common/wire/claude_ai_messages.h"
#include "common/wire/decoder.h"
#include "common/wire/recent_turns.h"
#include "common/wire/services/anthropic_stream.h"

namespace om::wire {
namespace {

class ClaudeAiDecoder : public Decoder {
 public:
  using Decoder::Decoder;

 protected:
  void record(DecodeResult result) const {
    Turn& turn = result.turn;
    // /api/organizations/ORGANIZATION/chat_conversations/CONVERSATION
    turn.conversation = split(request().url.path(), '/').at(5);
    turn.origin = "https://claude.ai/chat/" + turn.conversation;
    if (!turn.time && result.kind != ResultKind::kHistory) turn.time = started();
    shared<RecentTurns>().remember(turn);
    report(std::move(result));
  }
};

class ClaudeAiCompletion final : public ClaudeAiDecoder {
 public:
  using ClaudeAiDecoder::ClaudeAiDecoder;

 private:
  void on_request(json::Value body) override {
    Turn& turn = result_.turn;
    turn.user = trim(body["prompt"].str());
    update(turn.model, body["model"]);
    update(turn.id, body["turn_message_uuids"]["human_message_uuid"]);
    update(reply_id_, body["turn_message_uuids"]["assistant_message_uuid"]);
    if (request().url.path().ends_with("/retry_completion")) update(turn.id, body["parent_message_uuid"]);
    if (body["create_conversation_params"]["is_temporary"].is_true()) result_.temporary = true;
  }

  void on_event(std::string_view /*name*/, json::Value event) override {
    reply_.read(event);
    reply_.text.append(event["completion"].str());
    update(reply_id_, event["message"]["uuid"]);
    update(result_.turn.id, event["message"]["parent_uuid"]);
    if (reply_.ended) finish();
  }

  void on_end() override {
    Turn& turn = result_.turn;
    if (reply_.failed) mark_failed(result_);
    if (!reply_.model.empty()) turn.model = reply_.model;
    turn.assistant = reply_.text.text();
    add_alias(turn, reply_id_);
    shared<RecentTurns>().recall(turn.id, turn);
    record(std::move(result_));
  }

  DecodeResult result_ = turn_of("claude_ai");
  AnthropicReply reply_;
  std::string reply_id_;
};

class ClaudeAiHistory final : public ClaudeAiDecoder {
 public:
  using ClaudeAiDecoder::ClaudeAiDecoder;

 private:
  void on_event(std::string_view /*name*/, json::Value conversation) override {
    // The same path with a word in place of the id is a side request.
    if (is_uuid(split(request().url.path(), '/').back()) && !conversation["chat_messages"])
      report_unreadable_history();
    for (Turn& turn : claude_ai_turns(conversation)) {
      if (turn.assistant.empty()) continue;
      record({.kind = ResultKind::kHistory,
              .turn = std::move(turn),
              .temporary = conversation["is_temporary"].is_true()});
    }
  }
};

// An incognito chat may say so only in the request that creates it.
class ClaudeAiCreation final : public Decoder {
 public:
  using Decoder::Decoder;

 private:
  void on_request(json::Value body) override { read(body); }
  void on_event(std::string_view /*name*/, json::Value conversation) override { read(conversation); }
  void on_end() override { report(std::move(result_)); }

  void read(json::Value conversation) {
    update(result_.turn.conversation, conversation["uuid"]);
    if (conversation["is_temporary"].is_true()) result_.temporary = true;
  }

  DecodeResult result_{
      .kind = ResultKind::kBackground, .reason = "a new conversation", .turn = {.source = "claude_ai"}};
};

}  // namespace

Endpoints claude_ai() {
  static constexpr auto kEndpoints = std::to_array<Endpoint>({
      {"POST", "claude.ai", "/api/organizations/*/chat_conversations/*/completion", make<ClaudeAiCompletion>},
      {"POST", "claude.ai", "/api/organizations/*/chat_conversations/*/retry_completion",
       make<ClaudeAiCompletion>},
      {"GET", "claude.ai", "/api/organizations/*/chat_conversations/*", make<ClaudeAiHistory>},
      {"POST", "claude.ai", "/api/organizations/*/chat_conversations", make<ClaudeAiCreation>},
  });
  return kEndpoints;
}

}  // namespace om::wire
