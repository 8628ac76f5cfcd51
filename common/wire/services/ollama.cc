// Ollama's own API. Its replies have no ids.
#include <array>

#include "common/wire/decoder.h"
#include "common/wire/prompt.h"

namespace om::wire {
namespace {

class Ollama final : public Decoder {
 public:
  using Decoder::Decoder;

 private:
  void on_request(json::Value body) override {
    PromptFinder prompt;
    prompt.message(body["prompt"]);
    for (const json::Value message : body["messages"].items()) {
      const std::string_view role = message["role"].str();
      if (role == "user" && message["images"].size() > 0) prompt.attachment();
      if (role == "user") prompt.message(message["content"]);
      if (role == "assistant" && message["tool_calls"].size() == 0) prompt.answered();
    }
    prompt.fill(finding_);
    // A request without a prompt loads the model, and one with a suffix completes code in an editor.
    if (body && (!prompt.found() || !body["suffix"].str().empty())) mark_side(finding_);
    update(finding_.turn.model, body["model"]);
    read_agent_headers(request().headers, body["tools"].size() > 0, finding_);
  }

  void on_event(std::string_view /*name*/, json::Value line) override {
    text_.append(line["message"]["content"].str()).append(line["response"].str());
    if (line["message"]["tool_calls"].size() > 0) mark_step(finding_);
    if (line["error"]) mark_failed(finding_);
    if (line["done"].is_true()) finish();
  }

  void on_end() override {
    finding_.turn.assistant = without_thinking(std::move(text_));
    report(std::move(finding_));
  }

  Finding finding_ = turn_of("ollama");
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
