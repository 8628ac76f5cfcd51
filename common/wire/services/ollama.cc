// Ollama's own API. Its replies have no ids.
#include <array>

#include "common/wire/api_decoder.h"

namespace om::wire {
namespace {

class Ollama final : public ApiDecoder {
 public:
  using ApiDecoder::ApiDecoder;

 private:
  void on_request(json::Value body) override {
    call_.prompt.message(body["prompt"]);
    read_chat_messages(body, call_);
    // A request without a prompt loads the model, and one with a suffix completes code in an editor.
    if (body && (!call_.prompt.found() || !body["suffix"].str().empty())) mark_background(call_.result);
  }

  void on_event(std::string_view /*name*/, json::Value line) override {
    text_.append(line["message"]["content"].str()).append(line["response"].str());
    if (line["message"]["tool_calls"].size() > 0) mark_step(call_.result);
    if (line["error"]) mark_failed(call_.result);
    if (line["done"].is_true()) finish();
  }

  void on_end() override { report_call(call_, without_thinking(std::move(text_))); }

  ApiCall call_{"ollama", request()};
  std::string text_;
};

}  // namespace

Endpoints ollama() {
  static constexpr auto kEndpoints = std::to_array<Endpoint>({
      {"POST", kCompatibleHost, "**/api/chat", make<Ollama>},
      {"POST", kCompatibleHost, "**/api/generate", make<Ollama>},
  });
  return kEndpoints;
}

}  // namespace om::wire
