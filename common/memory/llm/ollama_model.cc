// Runs one of Ollama's installed models through `ollama run`.
#include "common/base/util/strings.h"
#include "common/memory/llm/ollama_library.h"
#include "common/memory/llm/program_model.h"

namespace om::llm {
namespace {

// Ollama attaches any image or audio file whose path is in the prompt. Escaping the dot prevents that, and
// leaves the JSON's meaning unchanged.
std::string without_media_paths(std::string json) {
  for (std::size_t dot = 0; (dot = json.find('.', dot)) != std::string::npos; ++dot) {
    const std::string after = to_lower(std::string_view(json).substr(dot + 1, 4));
    for (const char* type : {"jpg", "jpeg", "png", "webp", "wav"}) {
      if (after.starts_with(type)) json.replace(dot, 1, "\\u002e");
    }
  }
  return json;
}

class OllamaModel final : public ProgramModel {
 public:
  OllamaModel(const Settings& settings, const Store& store, ProgramLocation location)
      : ProgramModel(settings, store), location_(std::move(location)), wanted_(settings.judge->model) {}

 private:
  Answer ask_program(const Prompt& prompt) override {
    // Check before each request, because Ollama would download a model that has since been removed.
    const std::string model = installed_ollama_model(location_, wanted_);
    const process::Ended ended =
        run_assistant(location_, {"run", model, "--format", prompt.schema, "--think=false", "--nowordwrap"},
                      message_with(without_media_paths(prompt.data), prompt.instructions),
                      {"OLLAMA_HOST=" + location_.ollama_host});
    if (!ended.ok()) throw failure_of_program("ollama", ended);
    return {.text = ended.out, .input_tokens = prompt.tokens(), .output_tokens = estimate_tokens(ended.out)};
  }

  ProgramLocation location_;
  std::string wanted_;
};

}  // namespace

std::unique_ptr<Model> ollama_model(const Settings& settings, const Store& store, ProgramLocation location) {
  return std::make_unique<OllamaModel>(settings, store, std::move(location));
}

}  // namespace om::llm
