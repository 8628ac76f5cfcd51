#include "common/cli/question.h"

#include <unistd.h>

#include "common/base/util/strings.h"

namespace om::cli {

bool Questions::confirm(std::string_view question) {
  return is_yes(ask(std::string(question) + " [y/N] ").value_or(""));
}

std::optional<std::string> Questions::ask(std::string_view question) {
  const std::optional<std::string> answer = ask_for_text(question);
  return answer ? std::optional(to_lower(*answer)) : std::nullopt;
}

std::optional<std::string> Questions::ask_for_text(std::string_view question) {
  write_all(screen_, question);
  const std::optional<Line> line = lines_.next();
  // A terminal has echoed the newline after the answer. Other input has not.
  if (!line || ::isatty(answers_.descriptor()) == 0) write_all(screen_, "\n");
  return line ? std::optional<std::string>(trim(line->text)) : std::nullopt;
}

bool user_agrees(Output& output, std::string_view question) {
  output.flush();
  return Questions(File::standard_input(), STDOUT_FILENO).confirm(question);
}

}  // namespace om::cli
