// Where problems that do not stop a run are reported.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>

#include "common/base/error.h"

namespace om {

// "file:line: cause", then "  hint: remedy" on a line of its own. Safe to show on a terminal.
std::string describe(const Problem& problem);

// Safe to share between threads; each message is written whole.
class Diagnostics {
 public:
  using Sink = std::function<void(std::string_view message)>;

  // Messages start with the name of the tool and go to `sink`, or to stderr without one.
  explicit Diagnostics(std::string tool, Sink sink = {});

  // Some of the work was not done: the tool will end with status 2.
  void error(const Problem& problem);
  // Worth knowing, but the exit status stays as it is.
  void warning(const Problem& problem);
  // Progress or a summary.
  void note(std::string_view text);

  bool failed() const { return failed_; }

 private:
  void send(std::string_view text);

  std::string tool_;
  Sink sink_;
  std::mutex mutex_;
  std::atomic<bool> failed_ = false;
};

}  // namespace om
