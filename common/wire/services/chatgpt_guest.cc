// ChatGPT's page for visitors who are not logged in. The request is a form and the response is NDJSON.
#include <array>
#include <map>

#include "common/wire/chatgpt_messages.h"
#include "common/wire/decoder.h"
#include "common/wire/reply.h"

namespace om::wire {
namespace {

class ChatgptGuest final : public Decoder {
 public:
  using Decoder::Decoder;

  void read_request(std::string_view form) override { result_.turn.user = form_field(form, "prompt"); }

 private:
  struct Message {
    std::string id;
    std::string text;
  };

  void on_event(std::string_view /*name*/, json::Value line) override {
    const std::string_view type = line["type"].str();
    update(result_.turn.conversation, line["detail"]["conversationId"]);
    if (type == "content") read_content(line);
    if (type == "error" || line["error"]) mark_failed(result_);
    if (type == "end") finish();
  }

  void read_content(json::Value line) {
    const std::string_view id = line["messageId"].str();
    const auto [place, is_new] = places_.emplace(id, messages_.size());
    if (is_new) messages_.push_back({std::string(id)});
    std::string& so_far = messages_[place->second].text;
    const std::string_view layout = line["dil"]["fallbackMarkdown"].str();
    const std::string_view text = layout.empty() ? line["markdown"].str() : layout;
    // Some "appends" are snapshots: they begin with all the text so far.
    const bool is_snapshot = text.size() > so_far.size() && text.starts_with(so_far);
    if (line["mode"].str() == "replace" || is_snapshot || !layout.empty()) so_far.clear();
    so_far += text;
  }

  void on_end() override {
    Reply reply;
    for (const Message& message : messages_) {
      reply.add(resolve_chatgpt_markers(message.text));
      add_alias(result_.turn, message.id);
    }
    result_.turn.assistant = reply.text();
    report(std::move(result_));
  }

  DecodeResult result_ = turn_of("chatgpt");
  std::vector<Message> messages_;
  std::map<std::string, std::size_t> places_;  // Maps each id to an index in messages_.
};

}  // namespace

Endpoints chatgpt_guest() {
  static constexpr auto kEndpoints = std::to_array<Endpoint>({
      {"POST", "chatgpt.com", "/unauth-mweb/conversation/updates", make<ChatgptGuest>},
  });
  return kEndpoints;
}

}  // namespace om::wire
