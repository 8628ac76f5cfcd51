// Other programs: finding them and running them. Nothing else starts a process.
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

// On $PATH and nowhere else, so that a cleared environment reaches none of the system's commands.
std::optional<Path> find_program(std::string_view name);

enum class Group {
  kOurs,  // It may use our terminal, and gets the signals that we get from it.
  kOwn,   // Killing it kills what it has started.
};

// It goes on when this is destroyed.
class Child {
 public:
  // `streams` become its descriptors 0, 1 and 2. `variables` are "NAME=value", over those of this process.
  // Throws Error if it cannot be started.
  Child(Words words, Words variables, const std::array<int, 3>& streams, Group group);
  Child(Child&&) = default;

  bool has_ended();
  // The exit status, or 128 plus the signal.
  int wait();
  void kill();

 private:
  void reap(int options);

  pid_t id_ = 0;
  Group group_;
  std::optional<int> status_;
};

// With none of our streams and a group of its own: an agent waits until all who hold a hook's pipes have
// gone, and may signal the hook's group.
Child start_apart(const Words& words);

// With this process's own streams, for a program that may ask for a password or show its progress. Returns
// whether it succeeded.
bool run_attended(const Words& words);

struct Command {
  Words words;
  std::string input;
  Words variables;
  // If set, it is given the output piece by piece, and none is kept.
  std::function<void(std::string_view)> take_output;
  std::chrono::milliseconds longest_silence{60'000};
  std::optional<std::chrono::milliseconds> longest_run;
  Group group = Group::kOurs;
};

struct Ended {
  int status = 0;  // As from Child::wait().
  std::string out;
  std::string err;

  bool ok() const { return status == 0; }
};

class Overdue : public Error {
 public:
  using Error::Error;
};

// Throws Error if the program cannot be started or prints more than kMaxRecordBytes, and Overdue if it takes
// too long. It is killed then.
Ended run_to_end(const Command& command);

}  // namespace om::process
