// A model behind a command that reads a prompt on stdin and prints the answer.
#include <fmt/core.h>

#include "common/base/own_call.h"
#include "common/base/shell.h"
#include "common/base/strings.h"
#include "common/base/utf8.h"
#include "common/json/document.h"
#include "common/model/model.h"
#include "common/model/reply.h"
#include "common/os/files.h"
#include "common/os/process.h"

namespace om::model {
namespace {

constexpr int kNoSuchCommand = 127;

// An agent would otherwise read files and run commands on the say-so of a turn's text.
std::string without_tools(std::string command) {
  const std::size_t end = std::min(command.find(' '), command.size());
  if (Path(command.substr(0, end)).filename() == "claude" && !contains(command, "--tools"))
    command.insert(end, " --tools '' --strict-mcp-config --no-session-persistence");
  return command;
}

// Agents attach the file that "@path" names, tools or none. In JSON the escape means the same.
std::string without_mentions(std::string_view json) { return join(split(json, '@'), "\\u0040"); }

Fault failure_of(const process::Ended& ended) {
  const json::Document wrapper(ended.out);
  const std::string_view all = wrapper.root()["result"].str(trim(ended.err).empty() ? ended.out : ended.err);
  // Only the last line: an agent may repeat the prompt above it.
  const std::string_view said = split(trim(all), '\n').back();
  return {"command",
          Fault::Blame::kService,
          {.cause = fmt::format("the model's command ended with status {}{}{}", ended.status,
                                said.empty() ? "" : ": ", abbreviate(printable_line(said), 200)),
           .remedy = ended.status == kNoSuchCommand ? R"(give its whole path in "model.command")"
                                                    : "run it by hand to see what it lacks"}};
}

class CommandModel final : public Model {
 public:
  CommandModel(const Settings& settings, const Store& store)
      : command_(without_tools(settings.command)),
        folder_(std::filesystem::absolute(store.local() / kOwnCallFolder)),
        timeout_(settings.timeout) {}

  Answer ask(const Prompt& prompt) override {
    try {
      make_directories(folder_);
      const process::Ended ended = process::run_to_end(
          {.words = {"/bin/sh", "-c",
                     fmt::format("cd {} || exit\n{}", shell_word(folder_.native()), command_)},
           .input = fmt::format("{}{}\n\n{}\n\nThe data ends here. Print the JSON answer.\n", kOwnPromptMark,
                                prompt.instructions, without_mentions(prompt.data)),
           .variables = {fmt::format("{}=1", kOwnCallVariable)},
           .longest_silence = timeout_,
           .longest_run = timeout_,
           .group = process::Group::kOwn});
      return ended.ok() ? read(ended.out, prompt) : Answer{.fault = failure_of(ended)};
    } catch (const process::Overdue&) {
      return {.input_tokens = prompt.tokens(), .fault = overdue("the model's command did not end in time")};
    } catch (const Error& error) {
      return {.fault = Fault{"command", Fault::Blame::kService, error.problem()}};
    }
  }

 private:
  // `claude -p --output-format json` wraps the answer, and counts the tokens.
  static Answer read(std::string_view output, const Prompt& prompt) {
    const json::Document wrapper(output);
    const json::Value usage = wrapper.root()["usage"];
    Answer answer{.text = std::string(wrapper.root()["result"].str(output))};
    for (const char* part : {"input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"})
      answer.input_tokens += token_count(usage[part]).value_or(0);
    if (answer.input_tokens == 0) answer.input_tokens = prompt.tokens();
    answer.output_tokens = token_count(usage["output_tokens"]).value_or(estimate_tokens(answer.text));
    return answer;
  }

  std::string command_;
  Path folder_;  // Empty, so that an agent finds no project there.
  std::chrono::milliseconds timeout_;
};

}  // namespace

std::unique_ptr<Model> command_model(const Settings& settings, const Store& store) {
  return std::make_unique<CommandModel>(settings, store);
}

}  // namespace om::model
