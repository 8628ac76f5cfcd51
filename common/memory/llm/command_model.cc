// A model that is run as a command: either the user's own, which reads a prompt on stdin and prints the
// answer, or an assistant's program.
#include <algorithm>

#include "common/base/util/strings.h"
#include "common/memory/llm/program_model.h"

namespace om::llm {
namespace {

constexpr int kNoSuchCommand = 127;

// Without these flags, text in a turn could make the agent read files or run commands. Unlike --safe-mode,
// they also work in older versions of Claude Code.
std::string without_tools_and_hooks(std::string command) {
  const std::size_t end = std::min(command.find(' '), command.size());
  if (Path(command.substr(0, end)).filename() != "claude") return command;
  if (!contains(command, "--tools"))
    command.insert(end, " --tools '' --strict-mcp-config --no-session-persistence");
  if (!contains(command, "--settings")) command.insert(end, R"( --settings '{"disableAllHooks":true}')");
  return command;
}

class CommandModel final : public ProgramModel {
 public:
  CommandModel(const Settings& settings, const Store& store)
      : ProgramModel(settings, store), command_(without_tools_and_hooks(settings.command)) {}

 private:
  Answer ask_program(const Prompt& prompt) override {
    constexpr std::string_view kName = "the model's command";
    const process::Ended ended = run_script(command_, message_with(prompt.data, prompt.instructions));
    if (ended.status == kNoSuchCommand)
      throw failure_of_program(kName, ended, R"(give its whole path in "model.command")");
    if (!ended.ok()) throw failure_of_program(kName, ended);
    return answer_of_claude(ended.out, prompt);
  }

  std::string command_;
};

// No location is recorded for an assistant that is chosen only through environment variables.
ProgramLocation location_of(const Assistant& assistant, const Store& store) {
  if (auto recorded = ProgramLocation::recorded(store, assistant)) return std::move(*recorded);
  if (const auto host = remote_ollama_host(); host && assistant.is_ollama())
    throw Error("this device has not agreed to send turns to " + *host, "run om-init --judge ollama");
  return ProgramLocation::find(assistant);
}

}  // namespace

std::unique_ptr<Model> command_model(const Settings& settings, const Store& store) {
  if (!settings.judge) return std::make_unique<CommandModel>(settings, store);
  const Assistant& assistant = *settings.judge->assistant;
  ProgramLocation location = location_of(assistant, store);
  switch (assistant.kind) {
    case Assistant::Kind::kClaude: return claude_model(settings, store, std::move(location));
    case Assistant::Kind::kCodex: return codex_model(settings, store, std::move(location));
    case Assistant::Kind::kGemini: return gemini_model(settings, store, std::move(location));
    case Assistant::Kind::kOllama: break;
  }
  return ollama_model(settings, store, std::move(location));
}

}  // namespace om::llm
