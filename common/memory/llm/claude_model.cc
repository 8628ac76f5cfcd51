// Runs Claude Code as a model without tools.
#include "common/base/json/document.h"
#include "common/base/util/strings.h"
#include "common/memory/llm/program_model.h"
#include "common/memory/llm/reply.h"

namespace om::llm {
namespace {

class ClaudeModel final : public ProgramModel {
 public:
  ClaudeModel(const Settings& settings, const Store& store, ProgramLocation location)
      : ProgramModel(settings, store),
        location_(std::move(location)),
        model_(settings.judge->model_or_cheapest()) {}

 private:
  Answer ask_program(const Prompt& prompt) override {
    // --safe-mode disables hooks and CLAUDE.md. --bare does too, but cannot use a subscription.
    const process::Ended ended = run_assistant(
        location_,
        {"-p", "--safe-mode", "--tools", "", "--strict-mcp-config", "--disable-slash-commands",
         "--no-session-persistence", "--model", model_, "--system-prompt", prompt.instructions,
         "--output-format", "json", "--json-schema", prompt.schema},
        message_with(prompt.data), {"CLAUDE_CODE_EFFORT_LEVEL=low", "ENABLE_TOOL_SEARCH=false"});
    // Claude Code exits with an error if the model repeatedly violates the schema. Other turns may succeed,
    // so report a malformed answer and not a failed program.
    const bool missed_schema =
        contains(json::Document(ended.out).root()["subtype"].str(), "structured_output");
    if (!ended.ok() && !missed_schema) throw failure_of_program("claude", ended);
    Answer answer = answer_of_claude(ended.out, prompt);
    if (missed_schema) answer.fault = malformed_answer_fault();
    return answer;
  }

  ProgramLocation location_;
  std::string model_;
};

}  // namespace

Answer answer_of_claude(std::string_view output, const Prompt& prompt) {
  const json::Document wrapper(output);
  const json::Value structured = wrapper.root()["structured_output"];
  const json::Value usage = wrapper.root()["usage"];
  Answer answer{.text = structured ? structured.dump() : std::string(wrapper.root()["result"].str(output))};
  for (const char* part : {"input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"})
    answer.input_tokens += token_count(usage[part]).value_or(0);
  if (answer.input_tokens == 0) answer.input_tokens = prompt.tokens();
  answer.output_tokens = token_count(usage["output_tokens"]).value_or(estimate_tokens(answer.text));
  return answer;
}

std::unique_ptr<Model> claude_model(const Settings& settings, const Store& store, ProgramLocation location) {
  return std::make_unique<ClaudeModel>(settings, store, std::move(location));
}

}  // namespace om::llm
