// ChatGPT on the web: a turn, its continuation over SSE or a WebSocket, and history.
#include <array>
#include <map>

#include "common/base/util/strings.h"
#include "common/wire/aliases.h"
#include "common/wire/chatgpt_messages.h"
#include "common/wire/decoder.h"
#include "common/wire/recent_turns.h"
#include "common/wire/services/chatgpt_stream.h"

namespace om::wire {
namespace {

// Streams that were handed off or interrupted, keyed by conversation and by topic. A decoder that continues
// one takes a copy, since two tabs may both continue it.
struct UnfinishedStreams : Recent<ChatgptStream> {
  UnfinishedStreams() : Recent(2 * kMiB) {}
};

class ChatgptDecoder : public Decoder {
 public:
  using Decoder::Decoder;

 protected:
  ChatgptStream resume_stream(std::string_view key) const {
    const ChatgptStream* unfinished = shared<UnfinishedStreams>().find(key);
    ChatgptStream stream = unfinished != nullptr ? *unfinished : ChatgptStream();
    stream.resume();
    return stream;
  }

  void report_reply(const ChatgptStream& stream, const std::string& topic = {}) const {
    DecodeResult result = stream.result();
    std::vector<std::string> keys = stream.topics();
    keys.insert(keys.end(), {topic, result.turn.conversation});
    for (const std::string& key : keys) {
      if (key.empty()) continue;
      shared<UnfinishedStreams>().erase(key);
      if (stream.handed_off() || !stream.ended()) shared<UnfinishedStreams>().put(key, stream, stream.size());
    }
    shared<RecentTurns>().recall(stream.parent_id(), result.turn);
    record(std::move(result));
  }

  void record(DecodeResult result) const {
    Turn& turn = result.turn;
    if (!turn.time && result.kind != ResultKind::kHistory) turn.time = started();
    turn.origin = "https://chatgpt.com/c/" + turn.conversation;
    shared<RecentTurns>().remember(turn);
    report(std::move(result));
  }
};

class ChatgptTurn final : public ChatgptDecoder {
 public:
  using ChatgptDecoder::ChatgptDecoder;

 private:
  void on_request(json::Value body) override {
    if (request().url.path().ends_with("/resume")) stream_ = resume_stream(body["conversation_id"].str());
    stream_.read_request(body, started());
  }

  void on_event(std::string_view name, json::Value event) override {
    stream_.read(name, event);
    if (stream_.ended() || stream_.handed_off()) finish();
  }

  void on_end() override { report_reply(stream_); }

  ChatgptStream stream_;
};

// One long-lived socket carries the handed-off streams of all conversations, each under a topic.
class ChatgptSocket final : public ChatgptDecoder {
 public:
  using ChatgptDecoder::ChatgptDecoder;

 private:
  struct Topic {
    ChatgptStream stream;
    EventReader events;
  };

  void on_event(std::string_view /*name*/, json::Value batch) override {
    read_item(batch);
    for (const json::Value item : batch.items()) {
      for (const json::Value missed : item["reply"]["catchups"].items()) read_item(missed);
      read_item(item);
    }
  }

  void read_item(json::Value item) {
    if (item["payload"]["type"].str() != "conversation-turn-stream") return;
    const json::Value payload = item["payload"]["payload"];
    const std::string id(item["topic_id"].str());
    if (reported_.find(id) != nullptr) return;
    if (!topics_.contains(id)) topics_[id].stream = resume_stream(id);
    ChatgptStream& stream = topics_[id].stream;

    if (payload["type"].str() == "done") {
      stream.read(kDoneEvent, {});
    } else if (stream.is_new_item(payload["stream_item_id"].str())) {
      topics_[id].events.feed(payload["encoded_item"].str(),
                              [&](std::string_view name, std::string_view data) {
                                const json::Value event = inner_.parse(data);
                                // A replay from the start includes the hand-off event again.
                                if (event["type"].str() != "stream_handoff")
                                  stream.read(data == kDoneEvent ? data : name, event);
                              });
    }
    if (!stream.ended()) return;
    report_reply(stream, id);
    topics_.erase(id);
    reported_.put(id, true, 0);
  }

  void on_end() override {
    for (const auto& [id, topic] : topics_) report_reply(topic.stream, id);
  }

  std::map<std::string, Topic> topics_;
  Recent<bool> reported_{16 * kKiB};
  json::Document inner_;
};

class ChatgptHistory final : public ChatgptDecoder {
 public:
  using ChatgptDecoder::ChatgptDecoder;

 private:
  void on_event(std::string_view /*name*/, json::Value conversation) override {
    // Older pages of a conversation name it only in their path, /backend-api/conversations/ID/messages.
    const std::string_view id_in_path = split(request().url.path(), '/').at(3);
    // The same path with a word in place of the id is a side request.
    if (is_uuid(id_in_path) && !conversation["mapping"] && !conversation["messages"])
      report_unreadable_history();
    for (Turn& turn : chatgpt_turns(conversation)) {
      if (turn.assistant.empty()) continue;
      if (turn.conversation.empty()) turn.conversation = id_in_path;
      record({.kind = ResultKind::kHistory,
              .turn = std::move(turn),
              .temporary = conversation["is_temporary_chat"].is_true()});
    }
  }
};

}  // namespace

Endpoints chatgpt() {
  static constexpr auto kEndpoints = std::to_array<Endpoint>({
      {"POST", "chatgpt.com", "/backend-*/f/conversation", make<ChatgptTurn>},
      {"POST", "chatgpt.com", "/backend-*/f/conversation/resume", make<ChatgptTurn>},
      {"POST", "chatgpt.com", "/backend-*/conversation", make<ChatgptTurn>},
      {"POST", "chat.openai.com", "/backend-*/conversation", make<ChatgptTurn>},
      {"POST", "chat.openai.com", "/backend-*/f/conversation", make<ChatgptTurn>},
      {"GET", "ws.chatgpt.com", "/**", make<ChatgptSocket>},
      {"GET", "chatgpt.com", "/backend-api/conversation/*", make<ChatgptHistory>},
      {"GET", "chatgpt.com", "/backend-api/conversations/*", make<ChatgptHistory>},
      {"GET", "chatgpt.com", "/backend-api/conversations/*/messages", make<ChatgptHistory>},
  });
  return kEndpoints;
}

}  // namespace om::wire
