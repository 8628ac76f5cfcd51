// The system's commands, run so that their output can be read.
#pragma once

#include <string>

#include "common/base/os/process.h"
#include "common/base/util/shell.h"

namespace om::setup {

using om::shell_line;
using om::shell_words;
using process::Command;
using process::Ended;
using process::find_program;
using process::is_executable;
using process::run_attended;
using process::Words;

// In the C locale. Throws Error if the program cannot be started, or is silent for a minute.
Ended run(Command command);

// Returns the output. Throws Error, with what the program said, if it fails.
std::string run_or_throw(const Command& command);

}  // namespace om::setup
