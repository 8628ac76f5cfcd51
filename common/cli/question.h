// Asks the user questions, such as whether to go ahead with a step that is hard to undo.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/base/os/line_reader.h"
#include "common/cli/output.h"

namespace om::cli {

// Input is buffered, so use one object for all the questions of a run.
class Questions {
 public:
  // Questions are written to the descriptor `screen`.
  Questions(File answers, int screen) : answers_(std::move(answers)), screen_(screen) {}
  Questions(const Questions&) = delete;
  Questions& operator=(const Questions&) = delete;

  // Appends " [y/N] " to the question. Anything but "y" or "yes" counts as no, as does the end of the input.
  bool confirm(std::string_view question);
  // Returns the answer, trimmed and in lower case, or nothing at the end of the input.
  std::optional<std::string> ask(std::string_view question);
  // Like ask(), but keeps the letter case.
  std::optional<std::string> ask_for_text(std::string_view question);

 private:
  File answers_;
  int screen_;
  LineReader lines_{answers_};
};

inline bool is_yes(std::string_view answer) { return answer == "y" || answer == "yes"; }

// Flushes `output`, and calls confirm() on stdin and stdout. For a run that has only one question.
bool user_agrees(Output& output, std::string_view question);

}  // namespace om::cli
