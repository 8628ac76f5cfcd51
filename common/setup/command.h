// Other programs: finding them and running them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/shell.h"
#include "common/os/platform.h"

namespace om::setup {

using Words = std::vector<std::string>;

bool is_executable(const Path& path);

// On $PATH and nowhere else, so that a cleared environment reaches none of the system's commands.
std::optional<Path> find_program(std::string_view name);

struct Command {
  Words words;
  std::string input;
  Words variables;  // "NAME=value", over those of this process.
  // If set, it is given the output piece by piece, and none is kept.
  std::function<void(std::string_view)> take_output;
};

struct Ended {
  int status = 0;  // The exit status, or 128 plus the signal.
  std::string out;
  std::string err;

  bool ok() const { return status == 0; }
};

// In the C locale. Throws Error if the program cannot be started, or is silent for a minute.
Ended run(const Command& command);

// Returns the output. Throws Error, with what the program said, if it fails.
std::string run_or_throw(const Command& command);

// With this process's own streams, for a program that may ask for a password or show its progress.
bool run_attended(const Words& words);

using om::shell_line;
using om::shell_words;

}  // namespace om::setup
