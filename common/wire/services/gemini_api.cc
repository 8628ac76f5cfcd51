// The Gemini API, and Code Assist, which wraps its requests and responses for Gemini CLI.
#include <array>

#include "common/wire/api_decoder.h"
#include "common/wire/reply.h"

namespace om::wire {
namespace {

void read_gemini_content(json::Value content, bool is_cli, PromptFinder& prompt) {
  bool has_function = false;
  const bool is_users = content["role"].str("user") != "model";
  const auto read_part = [&](json::Value part) {
    const std::string_view text = part["text"].str();
    if (part["functionCall"] || part["functionResponse"] || part["function_response"]) {
      has_function = true;
    } else if (is_users && !part["text"]) {
      prompt.attachment();
    } else if (is_users && !(is_cli && (text == "Please continue." || text == "System: Please continue."))) {
      prompt.text(text);
    }
  };
  // Wherever the API accepts a list, it also accepts a single item.
  if (content["parts"].is_object()) read_part(content["parts"]);
  for (const json::Value part : content["parts"].items()) read_part(part);
  prompt.end_message();
  if (!is_users) prompt.reply(has_function);
}

class GeminiApi final : public ApiDecoder {
 public:
  using ApiDecoder::ApiDecoder;

 private:
  void on_request(json::Value outer) override {
    const bool is_wrapped = outer["request"].is_object();
    const json::Value body = is_wrapped ? outer["request"] : outer;
    if (is_wrapped) call_.agent = Agent::kGeminiCli;
    const bool is_cli = call_.agent == Agent::kGeminiCli;
    if (body["contents"].is_object()) read_gemini_content(body["contents"], is_cli, call_.prompt);
    for (const json::Value content : body["contents"].items())
      read_gemini_content(content, is_cli, call_.prompt);
    // The CLI streams every answer to the user. Requests that are not streamed are for routing or summaries.
    if (is_cli && request().url.path().ends_with(":generateContent")) mark_background(call_.result);
    update(call_.result.turn.conversation, body["session_id"]);
    update(call_.result.turn.model, outer["model"]);
    call_.offers_tools = body["tools"].size() > 0;
  }

  void on_event(std::string_view /*name*/, json::Value outer) override {
    const json::Value event = outer["response"].is_object() ? outer["response"] : outer;
    if (outer["error"] || event["error"] || event["promptFeedback"]["blockReason"]) mark_failed(call_.result);
    update(call_.reply_id, event["responseId"]);
    update(call_.result.turn.model, event["modelVersion"]);
    for (const json::Value candidate : event["candidates"].items()) {
      if (candidate["index"].integer().value_or(0) == 0) return read_parts(candidate["content"]["parts"]);
    }
  }

  void read_parts(json::Value parts) {
    for (const json::Value part : parts.items()) {
      if (part["functionCall"]) mark_step(call_.result);
      if (part["text"] && !part["thought"].is_true()) {
        reply_.append(part["text"].str());
      } else if (part.size() > (part["thoughtSignature"] ? 1 : 0)) {
        reply_.separate();
      }
    }
  }

  void on_end() override { report_call(call_, reply_.text()); }

  ApiCall call_{"gemini_api", request()};
  Reply reply_;
};

}  // namespace

Endpoints gemini_api() {
  static constexpr auto kEndpoints = std::to_array<Endpoint>({
      {"POST", "generativelanguage.googleapis.com", "/**:streamGenerateContent", make<GeminiApi>},
      {"POST", "generativelanguage.googleapis.com", "/**:generateContent", make<GeminiApi>},
      {"POST", "cloudcode-pa.googleapis.com", "/v1internal:streamGenerateContent", make<GeminiApi>},
      {"POST", kCompatibleHost, "**:streamGenerateContent", make<GeminiApi>},
      {"POST", kCompatibleHost, "**:generateContent", make<GeminiApi>},
  });
  return kEndpoints;
}

}  // namespace om::wire
