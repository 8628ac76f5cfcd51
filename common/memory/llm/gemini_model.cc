// Runs Gemini CLI as a model without tools. It has no flags for tools, hooks or a schema, so these are set in
// a settings file in its working folder.
#include "common/base/json/document.h"
#include "common/base/json/writer.h"
#include "common/base/os/files.h"
#include "common/memory/llm/program_model.h"
#include "common/memory/llm/reply.h"

namespace om::llm {
namespace {

std::string folder_settings(std::string_view schema) {
  json::Writer out;
  out.begin_object().key("tools").raw(R"({"core":[],"discoveryCommand":""})");
  out.key("hooksConfig").raw(R"({"enabled":false})").key("skills").raw(R"({"enabled":false})");
  out.key("modelConfigs").begin_object().key("customOverrides").begin_array().begin_object();
  out.key("match").raw(R"({"overrideScope":"core"})");
  out.key("modelConfig").begin_object().key("generateContentConfig").begin_object();
  out.field("responseMimeType", "application/json").key("responseJsonSchema").raw(schema);
  return out.end_object().end_object().end_object().end_array().end_object().end_object().take();
}

class GeminiModel final : public ProgramModel {
 public:
  GeminiModel(const Settings& settings, const Store& store, ProgramLocation location)
      : ProgramModel(settings, store),
        location_(std::move(location)),
        model_(settings.judge->model_or_cheapest()) {}

 private:
  Answer ask_program(const Prompt& prompt) override {
    replace_file(folder() / ".gemini/settings.json", folder_settings(prompt.schema), Durability::kCache);
    // Gemini CLI appends the text of -p to its stdin. The trust variable is needed because --skip-trust would
    // make it ignore the folder's settings.
    const process::Ended ended = run_assistant(
        location_,
        {"-m", model_, "-e", "none", "--allowed-mcp-server-names", "none", "-o", "json", "-p", "JSON only."},
        message_with(prompt.data),
        {"GEMINI_CLI_TRUST_WORKSPACE=true",
         "GEMINI_SYSTEM_MD=" + write_side_file("instructions.md", prompt.instructions)});
    if (!ended.ok()) throw failure_of_program("gemini", ended);

    const json::Document wrapper(ended.out);
    Answer answer{.text = std::string(wrapper.root()["response"].str(ended.out))};
    for (const json::Member model : wrapper.root()["stats"]["models"].members()) {
      const json::Value tokens = model.value["tokens"];
      answer.input_tokens += token_count(tokens["prompt"]).value_or(0);
      answer.output_tokens +=
          token_count(tokens["candidates"]).value_or(0) + token_count(tokens["thoughts"]).value_or(0);
    }
    if (answer.input_tokens == 0) answer.input_tokens = prompt.tokens();
    if (answer.output_tokens == 0) answer.output_tokens = estimate_tokens(answer.text);
    return answer;
  }

  ProgramLocation location_;
  std::string model_;
};

}  // namespace

std::unique_ptr<Model> gemini_model(const Settings& settings, const Store& store, ProgramLocation location) {
  return std::make_unique<GeminiModel>(settings, store, std::move(location));
}

}  // namespace om::llm
