#include "common/memory/llm/program_model.h"

#include <fmt/core.h>

#include "common/base/json/document.h"
#include "common/base/os/files.h"
#include "common/base/util/own_call.h"
#include "common/base/util/shell.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/memory/llm/reply.h"

namespace om::llm {
namespace {

std::string last_output_line(const process::Ended& ended) {
  const json::Document output(ended.out);
  std::string_view all = trim(trim(ended.err).empty() ? ended.out : ended.err);
  // Claude Code reports errors in its JSON output. Gemini CLI prints a JSON object after any warnings.
  const std::size_t object = all.rfind("\n{");
  const json::Document report(object == std::string_view::npos ? all : all.substr(object));
  all = output.root()["result"].str(report.root()["error"]["message"].str(all));
  // Use only the last line, because earlier ones may echo the prompt.
  return abbreviate(printable_line(split(trim(all), '\n').back()), 200);
}

}  // namespace

ProgramModel::ProgramModel(const Settings& settings, const Store& store)
    : folder_(std::filesystem::absolute(store.local() / kOwnCallFolder)), timeout_(settings.timeout) {}

Answer ProgramModel::ask(const Prompt& prompt) {
  try {
    make_directories(folder_);
    return ask_program(prompt);
  } catch (const process::TimedOut&) {
    return {.input_tokens = prompt.tokens(),
            .fault = timeout_fault("the model's command did not end in time")};
  } catch (const Error& error) {
    return {.fault = Fault{"command", Fault::Blame::kService, error.problem()}};
  }
}

process::Ended ProgramModel::run_script(std::string_view script, std::string input,
                                        process::Words variables) const {
  variables.push_back(fmt::format("{}=1", kOwnCallVariable));
  return process::run_to_end(
      {.words = {"/bin/sh", "-c", fmt::format("cd {} || exit\n{}", shell_word(folder_.native()), script)},
       .input = std::move(input),
       .variables = std::move(variables),
       .longest_silence = timeout_,
       .longest_run = timeout_,
       .group = process::Group::kOwn});
}

process::Ended ProgramModel::run_assistant(const ProgramLocation& location, const process::Words& arguments,
                                           std::string input, process::Words variables) const {
  variables.push_back("PATH=" + location.search_path);
  return run_script(fmt::format("exec {} {}", shell_word(location.program.native()), shell_line(arguments)),
                    std::move(input), std::move(variables));
}

std::string ProgramModel::write_side_file(std::string_view name, std::string_view contents) const {
  const Path file = folder_.parent_path() / "assistant" / name;
  replace_file(file, contents, Durability::kCache);
  return file;
}

std::string message_with(std::string_view data, std::string_view instructions) {
  // Agents attach the file named by "@path" even with tools disabled. Escaping the "@" prevents that, and
  // leaves the JSON's meaning unchanged.
  return fmt::format("{}{}\n\n{}\n\nThe data ends here. Print the JSON answer.\n", kOwnPromptMark,
                     instructions, join(split(data, '@'), "\\u0040"));
}

Error failure_of_program(std::string_view program, const process::Ended& ended, std::string remedy) {
  const std::string said = last_output_line(ended);
  return Error(
      fmt::format("{} ended with status {}{}{}", program, ended.status, said.empty() ? "" : ": ", said),
      std::move(remedy));
}

}  // namespace om::llm
