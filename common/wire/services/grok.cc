// grok.com: a response of JSON lines, or its WebSocket gateway. Its history is in grok_history.cc.
#include "common/wire/services/grok.h"

#include <algorithm>
#include <array>
#include <deque>
#include <map>

#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/wire/aliases.h"
#include "common/wire/decoder.h"
#include "common/wire/recent_turns.h"
#include "common/wire/reply.h"

namespace om::wire {

std::string without_render_elements(std::string_view text) {
  constexpr std::string_view kOpen = "<grok:render";
  constexpr std::string_view kClose = "</grok:render>";
  std::string kept;
  for (std::size_t open = text.find(kOpen); open != std::string_view::npos; open = text.find(kOpen)) {
    kept += text.substr(0, open);
    text.remove_prefix(open);
    const std::string_view tag = text.substr(0, text.find('>'));
    const bool is_empty_element = tag.size() < text.size() && tag.ends_with('/');
    const std::size_t close = is_empty_element ? tag.size() : text.find(kClose);
    if (close == std::string_view::npos) return kept;
    text.remove_prefix(close + (is_empty_element ? 1 : kClose.size()));
  }
  return kept += text;
}

std::string grok_prompt_alias(const Turn& turn, Time time) {
  const std::string slot = std::to_string(time.time_since_epoch() / kGrokTimeSlot);
  return "said:" + to_hex(hash_fields({turn.conversation, slot, digest_of(turn.user)}));
}

namespace {

class GrokResponse final : public Decoder {
 public:
  using Decoder::Decoder;

 private:
  void on_request(json::Value body) override {
    result_.turn.user = body["message"].str();

    // /rest/app-chat/conversations/CONVERSATION/responses
    const std::string_view conversation = split(request().url.path(), '/').at(4);
    if (conversation != "new") result_.turn.conversation = conversation;
    if (conversation == "new" || body["temporary"].is_true()) result_.temporary = body["temporary"].is_true();
  }

  void on_event(std::string_view /*name*/, json::Value line) override {
    const json::Value result = line["result"];
    const json::Value payload = result["response"].is_object() ? result["response"] : result;
    const json::Value whole = payload["modelResponse"];
    Turn& turn = result_.turn;
    if (line["error"] || payload["error"] || whole["streamErrors"].size() > 0) mark_failed(result_);
    if (result["conversation"]["temporary"].is_true()) result_.temporary = true;
    update(turn.conversation, result["conversation"]["conversationId"]);
    update(turn.id, payload["userResponse"]["responseId"]);
    if (turn.user.empty()) update(turn.user, payload["userResponse"]["message"]);

    if (whole && turn.assistant.empty()) {
      update(turn.assistant, whole["message"]);
      update(turn.id, whole["parentResponseId"]);
      update(turn.model, whole["model"]);
      update(reply_id_, whole["responseId"]);
    } else if (!payload["isThinking"].is_true() && payload["messageTag"].str("final") == "final") {
      // In side-by-side mode two drafts stream at once. Only the first is kept.
      if (reply_id_.empty() && payload["token"]) update(reply_id_, payload["responseId"]);
      if (payload["responseId"].str(reply_id_) == reply_id_) tokens_ += payload["token"].str();
    }
  }

  void on_end() override {
    Turn& turn = result_.turn;
    turn.assistant = without_render_elements(turn.assistant.empty() ? tokens_ : turn.assistant);
    turn.time = started();
    add_alias(turn, reply_id_);
    shared<RecentTurns>().recall(turn.id, turn);
    shared<RecentTurns>().remember(turn);
    report(std::move(result_));
  }

  DecodeResult result_ = turn_of("grok");
  std::string reply_id_;
  std::string tokens_;
};

class GrokGateway final : public Decoder {
 public:
  using Decoder::Decoder;

 private:
  struct Session {
    std::string conversation;
    std::deque<DecodeResult> unanswered;
    bool is_confirmed = false;  // The server has used its id.
    bool is_temporary = false;
    bool may_be_temporary = false;
  };

  void on_request(json::Value message) override {
    const json::Value event = message["event"];
    const bool is_temporary = event["session"]["x_grok"]["is_temporary"].is_true();
    saw_temporary_ |= is_temporary;
    if (message["session_id"].str().empty()) {
      if (is_temporary || event["type"].str() == "session.create") requested_.push_back(is_temporary);
    } else if (is_temporary) {
      session_of(message).is_temporary = true;
    }
    if (event["type"].str() != "conversation.item.create" || event["item"]["role"].str("user") != "user")
      return;
    DecodeResult& result = session_of(message).unanswered.emplace_back(turn_of("grok"));
    const json::Value details = event["item"]["x_grok"];
    result.turn.id = details["client_message_id"].str();
    result.turn.time = request().time;
    for (const json::Value chunk : details["input_chunks"].items())
      add_part(result.turn.user, chunk["text"]["text"].str());
  }

  void on_event(std::string_view /*name*/, json::Value message) override {
    const json::Value event = message["event"];
    const std::string_view type = event["type"].str();
    Session& session = session_of(message);
    if (!session.is_confirmed && !message["session_id"].str().empty()) confirm(session);
    if (type == "conversation.attached") update(session.conversation, event["conversation"]["id"]);
    if (session.unanswered.empty()) return;

    DecodeResult& result = session.unanswered.front();
    constexpr std::string_view kVisible = "CHANNEL_ASSISTANT_RESPONSE";
    const json::Value text = event["chunk"]["text"];
    if (type == "response.chunk" && text["channel"].str(kVisible) == kVisible)
      result.turn.assistant += text["text"].str();
    add_alias(result.turn, event["response"]["id"].str());
    if (type != "response.done" && type != "error") return;
    if (type == "error" || event["response"]["status"].str() == "failed") mark_failed(result);
    report_reply(session);
  }

  void on_end() override {
    for (auto& [id, session] : sessions_) {
      if (!session.unanswered.empty()) report_reply(session);
    }
  }

  Session& session_of(json::Value message) { return sessions_[std::string(message["session_id"].str())]; }

  // A new session has no id until the server answers, so requests and answers are paired by their order. That
  // is not relied on if the waiting requests differ, or if none is waiting.
  void confirm(Session& session) {
    session.is_confirmed = true;
    const auto temporary = static_cast<std::size_t>(std::ranges::count(requested_, true));
    session.is_temporary |= temporary > 0 && temporary == requested_.size();
    session.may_be_temporary = requested_.empty() ? saw_temporary_ : temporary > 0;
    if (!requested_.empty()) requested_.pop_front();
  }

  void report_reply(Session& session) const {
    DecodeResult& result = session.unanswered.front();
    result.turn.conversation = session.conversation;
    result.turn.assistant = without_render_elements(result.turn.assistant);
    if (session.is_temporary) result.temporary = true;
    result.may_be_temporary = session.is_confirmed ? session.may_be_temporary : saw_temporary_;
    if (Turn& turn = result.turn; turn.aliases.empty() && !turn.conversation.empty()) {
      for (const int slots : {-1, 0, 1})
        turn.aliases.push_back(grok_prompt_alias(turn, *turn.time + slots * kGrokTimeSlot));
    }
    report(std::move(result));
    session.unanswered.pop_front();
  }

  std::map<std::string, Session> sessions_;
  std::deque<bool> requested_;  // Whether each session that awaits its id is temporary.
  bool saw_temporary_ = false;
};

}  // namespace

Endpoints grok() {
  static constexpr auto kEndpoints = std::to_array<Endpoint>({
      {"POST", "grok.com", "/rest/app-chat/conversations/new", make<GrokResponse>},
      {"POST", "grok.com", "/rest/app-chat/conversations/*/responses", make<GrokResponse>},
      {"GET", "grok.com", "/ws/mgw**", make<GrokGateway>},
  });
  return kEndpoints;
}

}  // namespace om::wire
