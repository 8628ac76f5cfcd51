// Asking the user before a step that is hard to take back.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/base/os/line_reader.h"
#include "common/cli/output.h"

namespace om::cli {

// It reads ahead, so one object asks all the questions of a run.
class Questions {
 public:
  // Questions go to the descriptor `screen`.
  Questions(File answers, int screen) : answers_(std::move(answers)), screen_(screen) {}
  Questions(const Questions&) = delete;
  Questions& operator=(const Questions&) = delete;

  // The answer, trimmed and in lower case. Nothing if the input has ended.
  std::optional<std::string> ask(std::string_view question);
  // Likewise, but in the letter case that was typed.
  std::optional<std::string> ask_for_text(std::string_view question);

 private:
  File answers_;
  int screen_;
  LineReader lines_{answers_};
};

inline bool is_yes(std::string_view answer) { return answer == "y" || answer == "yes"; }

// Asks once, below what `output` has shown, and reads stdin. No answer is a no.
bool user_agrees(Output& output, std::string_view question);

}  // namespace om::cli
