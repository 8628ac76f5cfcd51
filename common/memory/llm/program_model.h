// The base class of models that are run as a program. The program runs in an empty folder, with a variable
// that marks it as OneMemory's own call. Chat text is passed on stdin, never on the command line.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "common/base/os/process.h"
#include "common/memory/llm/model.h"
#include "common/memory/llm/program_location.h"

namespace om::llm {

class ProgramModel : public Model {
 public:
  Answer ask(const Prompt& prompt) final;

 protected:
  // Writes nothing and runs nothing, because om-status constructs a model only to check the settings.
  ProgramModel(const Settings& settings, const Store& store);

  // May throw Error, which becomes the answer's fault.
  virtual Answer ask_program(const Prompt& prompt) = 0;

  process::Ended run_script(std::string_view script, std::string input, process::Words variables = {}) const;
  process::Ended run_assistant(const ProgramLocation& location, const process::Words& arguments,
                               std::string input = {}, process::Words variables = {}) const;

  // The program's working folder, which is not part of any project.
  const Path& folder() const { return folder_; }
  // Writes a file for a setting that the program reads only from disk. Returns its path, which is outside
  // folder().
  std::string write_side_file(std::string_view name, std::string_view contents) const;

 private:
  Path folder_;
  std::chrono::milliseconds timeout_;
};

// Builds the user message. Pass `instructions` only if the program takes no system prompt.
std::string message_with(std::string_view data, std::string_view instructions = {});

// Returns an Error with the program's exit status and its last line of output.
Error failure_of_program(std::string_view program, const process::Ended& ended,
                         std::string remedy = "run it by hand to see what is wrong");

// Parses the output of `claude -p --output-format json`. Any other output is used as the answer itself.
Answer answer_of_claude(std::string_view output, const Prompt& prompt);

// Each of these requires `settings.judge`.
std::unique_ptr<Model> claude_model(const Settings& settings, const Store& store, ProgramLocation location);
std::unique_ptr<Model> codex_model(const Settings& settings, const Store& store, ProgramLocation location);
std::unique_ptr<Model> gemini_model(const Settings& settings, const Store& store, ProgramLocation location);
std::unique_ptr<Model> ollama_model(const Settings& settings, const Store& store, ProgramLocation location);

}  // namespace om::llm
