// Finds and runs other programs. All child processes are started here.
#pragma once

#include <sys/types.h>

#include <array>
#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/os/platform.h"
#include "common/base/util/error.h"

namespace om::process {

using Words = std::vector<std::string>;

bool is_executable(const Path& path);

// Searches only $PATH, with no default, so that a cleared environment finds none of the system's commands.
std::optional<Path> find_program(std::string_view name);

enum class Group {
  kOurs,  // The child shares our process group, so it can use the terminal and gets its signals.
  kOwn,   // The child gets a new process group, so kill() also ends its descendants.
};

// A child process. It keeps running when this object is destroyed.
class Child {
 public:
  // `streams` become the child's descriptors 0, 1 and 2. `variables` are "NAME=value" and override those of
  // this process. Throws Error if the program cannot be started.
  Child(Words words, Words variables, const std::array<int, 3>& streams, Group group);
  Child(Child&&) = default;

  bool has_ended();
  // Returns the exit status, or 128 plus the number of the signal that killed it.
  int wait();
  void kill();

 private:
  void reap(int options);

  pid_t id_ = 0;
  Group group_;
  std::optional<int> status_;
};

// Starts a program in a new process group, with /dev/null as its streams. An agent waits for every process
// that holds a hook's pipes, and may send signals to the hook's group.
Child start_detached(const Words& words);

// Runs `first | second` like start_detached(), and waits up to `limit` for them. They keep running after
// that. `second` is not started if `first` ends without printing anything.
void run_detached_pipeline(const Words& first, const Words& second, std::chrono::milliseconds limit);

// Runs a program with this process's streams, so that it can ask for a password or show progress. Returns
// whether it succeeded.
bool run_attended(const Words& words);

struct Command {
  Words words;
  std::string input;
  Words variables;
  // If set, it receives stdout in pieces, and Ended::out stays empty.
  std::function<void(std::string_view)> take_output;
  std::chrono::milliseconds longest_silence{60'000};
  std::optional<std::chrono::milliseconds> longest_run;
  Group group = Group::kOurs;
};

struct Ended {
  int status = 0;  // As returned by Child::wait().
  std::string out;
  std::string err;

  bool ok() const { return status == 0; }
};

class TimedOut : public Error {
 public:
  using Error::Error;
};

// Throws Error if the program cannot be started or prints more than kMaxRecordBytes, and TimedOut if it takes
// too long. The program is killed before the exception leaves.
Ended run_to_end(const Command& command);

}  // namespace om::process
