// Runs system commands, such as crontab, and captures their output.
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

// Runs the command in the C locale. Throws Error if it cannot be started, or prints nothing for a minute.
Ended run(Command command);

// Returns the output. Throws Error, quoting the program's message, if it fails.
std::string run_or_throw(const Command& command);

}  // namespace om::setup
