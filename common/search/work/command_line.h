// Reads the command lines that agents run: what is the command itself, and what is it for?
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace om::search {

// In rising order of how much it is worth recalling.
enum class CommandKind {
  kLook,   // ls, cat, grep, git status.
  kChore,  // mkdir, git commit, a throw-away script.
  kTask,
};

enum class Purpose { kTest, kBuild, kRun, kOther };

struct CommandLine {
  // The line without what does not change its work: a "bash -lc" around it, a "cd" to the project's root
  // before it, and a "2>&1 | tail" after it. Runs of the same command have the same text.
  std::string text;
  CommandKind kind = CommandKind::kLook;
  bool hides_status = false;  // The exit status was that of a filter or of "|| true".
};

CommandLine read_command_line(std::string_view run, std::string_view project_root);

// Splits "cd web && npm ci && npm test" into "cd web && npm ci" and "cd web && npm test". Returns nothing if
// the line has an operator other than "&&".
std::vector<std::string> steps_of_command(std::string_view text);

// The purpose of the line's last task.
Purpose purpose_of(std::string_view text);

}  // namespace om::search
