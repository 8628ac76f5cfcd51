// OpenAI's Chat Completions API, which most other servers implement too.
#include <array>

#include "common/wire/api_decoder.h"

namespace om::wire {
namespace {

class OpenAiChat final : public ApiDecoder {
 public:
  using ApiDecoder::ApiDecoder;

 private:
  void on_request(json::Value body) override { read_chat_messages(body, call_); }

  void on_event(std::string_view name, json::Value chunk) override {
    if (name == kDoneEvent) return finish();
    if (chunk["error"]) mark_failed(call_.result);
    update(call_.reply_id, chunk["id"]);
    update(call_.result.turn.model, chunk["model"]);
    for (const json::Value choice : chunk["choices"].items()) {
      if (choice["index"].integer().value_or(0) == 0) return read_choice(choice);
    }
  }

  void read_choice(json::Value choice) {
    const json::Value message = choice["delta"] ? choice["delta"] : choice["message"];
    const json::Value content = message["content"];
    text_.append(content.str()).append(message["refusal"].str());
    for (const json::Value part : content.items()) {
      if (part["type"].str() == "text") text_ += part["text"].str();
    }
    calls_tool_ = calls_tool_ || message["tool_calls"].size() > 0;
    const std::string_view reason = choice["finish_reason"].str();
    // Some servers end a tool call with "stop".
    if (reason == "tool_calls" || reason == "function_call" || (reason == "stop" && calls_tool_))
      mark_step(call_.result);
    if (reason == "error") mark_failed(call_.result);
  }

  void on_end() override { report_call(call_, without_thinking(std::move(text_))); }

  ApiCall call_{"openai_api", request()};
  std::string text_;
  bool calls_tool_ = false;
};

}  // namespace

Endpoints openai_chat() {
  static constexpr auto kEndpoints = std::to_array<Endpoint>({
      {"POST", "api.openai.com", "/v1/chat/completions", make<OpenAiChat>},
      {"POST", "api.anthropic.com", "/v1/chat/completions", make<OpenAiChat>},
      {"POST", "generativelanguage.googleapis.com", "/*/openai/chat/completions", make<OpenAiChat>},
      {"POST", kCompatibleHost, "**/chat/completions", make<OpenAiChat>},
  });
  return kEndpoints;
}

}  // namespace om::wire
