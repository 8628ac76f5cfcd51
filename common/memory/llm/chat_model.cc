// A model served at /v1/chat/completions. Servers support different parameters and reveal that only by
// rejecting a request, so a rejected request is retried with fewer parameters.
#include <algorithm>
#include <utility>

#include "common/base/http/endpoint.h"
#include "common/base/json/writer.h"
#include "common/memory/llm/model.h"
#include "common/memory/llm/reply.h"

namespace om::llm {
namespace {

constexpr int kRetries = 3;
constexpr std::uint64_t kNeverShortened = 4096;
constexpr const char* kLowerTheContext = R"(set "model.context" to the server's context, or less)";

Fault fault_of(const EndpointError& error) {
  using enum Fault::Blame;
  const Problem& problem = error.problem();
  switch (error.failure()) {
    case Failure::kUnreachable:
    case Failure::kBroken: return {"unreachable", kService, problem};
    case Failure::kKey: return {"key", kService, problem};
    case Failure::kQuota: return {"quota", kService, problem};
    case Failure::kRateLimit: return {"rate_limit", kService, problem};
    case Failure::kNotFound: return {"not_found", kService, problem};
    case Failure::kServer: return {"server", kService, problem};
    case Failure::kMalformed: return {"malformed", kEither, problem};
    case Failure::kTimeout: return timeout_fault(problem.cause);
    case Failure::kTooLong: return {"too_long", kTurns, {.cause = problem.cause, .remedy = kLowerTheContext}};
    case Failure::kRejected: break;
  }
  return {"rejected", kTurns, problem};
}

std::optional<Fault> fault_in(json::Value choice) {
  const std::string_view reason = choice["finish_reason"].str();
  if (!choice["message"]["refusal"].str().empty() || reason == "content_filter")
    return Fault{"refusal", Fault::Blame::kTurns, {.cause = "the model declined to answer"}};
  if (reason == "length") return truncation_fault();
  if (reason == "tool_calls" || reason == "function_call") return malformed_answer_fault();
  return std::nullopt;
}

class ChatModel final : public Model {
 public:
  explicit ChatModel(const Settings& settings)
      : endpoint_(*settings.url, {settings.timeout, {.most = kRetries}}),
        name_(settings.name),
        reply_tokens_(settings.reply_tokens()),
        // Ollama silently ignores max_completion_tokens, and OpenAI's reasoning models reject max_tokens.
        has_older_cap_(!settings.url->is_openai()) {}

  Answer ask(const Prompt& prompt) override {
    std::optional<Extras> before_guessing;
    for (;;) {
      try {
        Answer answer = read(endpoint_.post("/chat/completions", request(prompt)).root(), prompt);
        has_answered_ = true;
        return answer;
      } catch (const EndpointError& error) {
        if (adapt_to(error)) continue;
        // Some servers do not name the rejected parameter, so drop them one at a time. After one successful
        // request the parameters are known to be fine.
        if (error.is_bad_request() && !has_answered_) {
          if (!before_guessing) before_guessing = extras_;
          if (extras_.drop_any()) continue;
          extras_ = *before_guessing;
        }
        // A server may charge for a request that timed out.
        return {.input_tokens = error.failure() == Failure::kTimeout ? prompt.tokens() : 0,
                .fault = fault_of(error)};
      }
    }
  }

 private:
  enum class Format { kSchema, kObject, kNone };

  // The optional request parameters. Each function returns whether it changed one.
  struct Extras {
    bool has_effort = true;
    bool has_temperature = true;
    Format format = Format::kSchema;

    bool drop_effort() { return std::exchange(has_effort, false); }
    bool drop_temperature() { return std::exchange(has_temperature, false); }
    bool loosen_format() {
      return std::exchange(format, format == Format::kSchema ? Format::kObject : Format::kNone) !=
             Format::kNone;
    }
    bool drop_any() { return drop_effort() || drop_temperature() || loosen_format(); }
  };

  std::string request(const Prompt& prompt) const {
    json::Writer out;
    out.begin_object().field("model", name_).field("stream", false).key("messages").begin_array();
    out.begin_object().field("role", "system").field("content", prompt.instructions).end_object();
    out.begin_object().field("role", "user").field("content", prompt.data).end_object().end_array();
    out.field(has_older_cap_ ? "max_tokens" : "max_completion_tokens", reply_tokens_);
    if (extras_.has_temperature) out.field("temperature", 0);
    if (extras_.has_effort)
      out.field("reasoning_effort", "none");  // Thinking would use up the reply's tokens.
    if (extras_.format == Format::kSchema) {
      out.key("response_format")
          .begin_object()
          .field("type", "json_schema")
          .key("json_schema")
          .begin_object();
      out.field("name", "proposals").field("strict", true).key("schema").raw(prompt.schema);
      out.end_object().end_object();
    } else if (extras_.format == Format::kObject) {
      out.key("response_format").begin_object().field("type", "json_object").end_object();
    }
    return out.end_object().take();
  }

  // Drops or renames the parameter that the error names. Returns whether the next request will differ.
  bool adapt_to(const EndpointError& error) {
    if ((error.blames("max_tokens") || error.blames("max_completion_tokens")) &&
        !std::exchange(renamed_cap_, true)) {
      has_older_cap_ = !has_older_cap_;
      return true;
    }
    if (error.blames("temperature") && extras_.drop_temperature()) return true;
    if ((error.blames("reasoning") || error.blames("think")) && extras_.drop_effort()) return true;
    return (error.blames("response_format") || error.blames("json_schema")) && extras_.loosen_format();
  }

  static Answer read(json::Value reply, const Prompt& prompt) {
    const json::Value choice = reply["choices"][0];
    Answer answer{.text = std::string(choice["message"]["content"].str()), .fault = fault_in(choice)};
    answer.input_tokens = token_count(reply["usage"]["prompt_tokens"]).value_or(prompt.tokens());
    answer.output_tokens =
        token_count(reply["usage"]["completion_tokens"]).value_or(estimate_tokens(answer.text));
    // A low token count is the only sign that Ollama truncated the prompt.
    if (prompt.tokens() > kNeverShortened && 2 * answer.input_tokens < prompt.tokens()) {
      answer.fault = {"too_long",
                      Fault::Blame::kTurns,
                      {.cause = "the server read only part of the prompt", .remedy = kLowerTheContext}};
    }
    return answer;
  }

  Endpoint endpoint_;
  std::string name_;
  std::size_t reply_tokens_;
  bool has_older_cap_;
  bool renamed_cap_ = false;
  bool has_answered_ = false;
  Extras extras_;
};

}  // namespace

std::unique_ptr<Model> chat_model(const Settings& settings) { return std::make_unique<ChatModel>(settings); }

}  // namespace om::llm
