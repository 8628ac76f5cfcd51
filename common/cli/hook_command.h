// Reads the shell command and its result from the event that an agent sends after a tool call.
#pragma once

#include <optional>
#include <string>

#include "common/base/json/document.h"

namespace om::cli {

struct FailedCommand {
  std::string run;
  std::string output;
  bool is_certain = true;  // Codex and VS Code send no exit status.
};

// Empty if the event is about something else, or the command succeeded or was interrupted.
std::optional<FailedCommand> failed_command_in(json::Value event);

}  // namespace om::cli
