// What the models behind a program share: it runs in an empty folder, marked as our own call, with the chat
// text on its stdin and never on its command line.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "common/base/os/process.h"
#include "common/memory/llm/model.h"
#include "common/memory/llm/whereabouts.h"

namespace om::llm {

class ProgramModel : public Model {
 public:
  Answer ask(const Prompt& prompt) final;

 protected:
  // Writes nothing and runs nothing, since om-status opens a model only to see that it could.
  ProgramModel(const Settings& settings, const Store& store);

  // May throw Error, which becomes the answer's fault.
  virtual Answer ask_program(const Prompt& prompt) = 0;

  process::Ended run_script(std::string_view script, std::string input, process::Words variables = {}) const;
  process::Ended run_assistant(const Whereabouts& where, const process::Words& arguments,
                               std::string input = {}, process::Words variables = {}) const;

  // Where the program runs. It holds no project.
  const Path& folder() const { return folder_; }
  // For a program that takes a setting only from a file. Returns its path, which is outside folder().
  std::string hand_over(std::string_view name, std::string_view contents) const;

 private:
  Path folder_;
  std::chrono::milliseconds timeout_;
};

// The user's message to a program. It has the instructions only if the program takes no system prompt.
std::string message_with(std::string_view data, std::string_view instructions = {});

// Tells how `program` ended, and the last line that it said.
Error failure_of_program(std::string_view program, const process::Ended& ended,
                         std::string remedy = "run it by hand to see what it lacks");

// Reads what `claude -p --output-format json` prints. Any other output is the answer itself.
Answer answer_of_claude(std::string_view output, const Prompt& prompt);

// For `settings.judge`.
std::unique_ptr<Model> claude_model(const Settings& settings, const Store& store, Whereabouts where);
std::unique_ptr<Model> codex_model(const Settings& settings, const Store& store, Whereabouts where);
std::unique_ptr<Model> gemini_model(const Settings& settings, const Store& store, Whereabouts where);
std::unique_ptr<Model> ollama_model(const Settings& settings, const Store& store, Whereabouts where);

}  // namespace om::llm
