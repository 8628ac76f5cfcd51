#include "common/wire/services/chatgpt_stream.h"

#include <algorithm>
#include <utility>

#include "common/base/util/limits.h"
#include "common/wire/chatgpt_messages.h"
#include "common/wire/decoder.h"
#include "common/wire/reply.h"

namespace om::wire {

void ChatgptStream::read_request(json::Value body, Time time) {
  for (const json::Value message : body["messages"].items()) {
    if (!is_visible_chatgpt_message(message, "user")) continue;
    result_.turn.id = message["id"].str();
    result_.turn.user = chatgpt_text(message);
    result_.turn.time = time;
  }
  if (result_.turn.id.empty() && body["action"].str() != "next") parent_id_ = body["parent_message_id"].str();
  update(result_.turn.conversation, body["conversation_id"]);
  if (body["model"].str() != "auto") update(result_.turn.model, body["model"]);
  if (body["action"]) result_.temporary = body["history_and_training_disabled"].is_true();
}

void ChatgptStream::resume() {
  resumed_ = true;
  handed_off_ = ended_ = false;
}

void ChatgptStream::read(std::string_view name, json::Value event) {
  const std::string_view type = event["type"].str();
  if (name == "delta" || (name.empty() && type.empty() && event["v"].exists())) return read_delta(event);

  if (name == "delta_encoding") {
    may_restart_ = true;
  } else if (name == kDoneEvent) {
    ended_ = true;
  } else if (event["error"]) {
    mark_failed(result_);
  } else if (type == "input_message") {
    read_prompt(event["input_message"]);
  } else if (type == "stream_handoff") {
    handed_off_ = true;
    for (const json::Value option : event["options"].items()) topics_.emplace_back(option["topic_id"].str());
  } else if (event["message"].is_object()) {
    put_document(event);
  }
  update(result_.turn.conversation, event["conversation_id"]);
}

void ChatgptStream::read_delta(json::Value delta) {
  const json::Value value = delta["v"];
  // A resumed stream announces its encoding again, whether it restarts or continues.
  if (std::exchange(may_restart_, false) && value["message"].exists()) last_ = {};
  last_.number = delta["c"].integer().value_or(last_.number);
  if (const json::Value pointer = delta["p"]; pointer.is_string()) last_.pointer = pointer.str();
  update(last_.operation, delta["o"]);

  if (last_.operation == "add" && last_.pointer.empty()) {
    const std::size_t index = put_document(value);
    numbered_[last_.number] = index;
    return;
  }
  if (!numbered_.contains(last_.number)) numbered_[last_.number] = put_document({});
  Tree& document = messages_[numbered_[last_.number]].document;
  if (last_.operation != "patch") return document.apply(last_.operation, last_.pointer, value);
  for (const json::Value edit : value.items()) {
    document.apply(edit["o"].str(), last_.pointer + std::string(edit["p"].str()), edit["v"]);
  }
}

// The stream repeats the user's message. That is the only source for it if the request was not captured.
void ChatgptStream::read_prompt(json::Value message) {
  if (!is_visible_chatgpt_message(message, "user")) return;
  Turn& turn = result_.turn;
  if (resumed_ && !turn.id.empty() && turn.id != message["id"].str()) {
    // The saved state of this conversation belongs to an earlier turn.
    turn.user.clear();
    messages_.clear();
    numbered_.clear();
  }
  if (!turn.user.empty()) return;
  turn.id = message["id"].str();
  turn.user = chatgpt_text(message);
  turn.time = chatgpt_time(message);
}

std::size_t ChatgptStream::put_document(json::Value document) {
  constexpr std::size_t kMaxMessages = 10000;
  if (result_.turn.user.empty()) read_prompt(document["message"]);
  update(result_.turn.conversation, document["conversation_id"]);
  const std::string_view id = document["message"]["id"].str();
  auto message = id.empty() ? messages_.end() : std::ranges::find(messages_, id, &Message::id);
  if (message == messages_.end()) {
    if (messages_.size() == kMaxMessages) throw Error("the reply has too many messages");
    message = messages_.insert(message, {std::string(id)});
  }
  message->document.apply("replace", "", document);
  return static_cast<std::size_t>(message - messages_.begin());
}

DecodeResult ChatgptStream::result() const {
  DecodeResult result = result_;
  Reply reply;
  for (const Message& each : messages_) {
    const json::Document document = each.document.to_document();
    const json::Value message = document.root()["message"];
    if (document.root()["error"]) mark_failed(result);
    if (!is_visible_chatgpt_message(message, "assistant")) continue;
    reply.add(chatgpt_text(message));
    add_alias(result.turn, message["id"].str());
    update(result.turn.model, message["metadata"]["model_slug"]);
  }
  result.turn.assistant = reply.text();
  if (handed_off_) mark_step(result);
  return result;
}

std::size_t ChatgptStream::size() const {
  constexpr std::size_t kUsualMessage = 8 * kKiB;
  return result_.turn.user.size() + (messages_.size() + 1) * kUsualMessage;
}

}  // namespace om::wire
