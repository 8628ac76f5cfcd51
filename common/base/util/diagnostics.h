// Where problems that do not stop a run are reported.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>

#include "common/base/util/error.h"

namespace om {

// "file:line: cause", then "  hint: remedy" on a line of its own. Safe to show on a terminal.
std::string describe(const Problem& problem);

enum class Severity { kError, kWarning, kNote };

// Safe to share between threads; each message is written whole.
class Diagnostics {
 public:
  using Sink = std::function<void(std::string_view message)>;
  using Observer = std::function<void(Severity, const Problem&)>;

  // Messages start with the name of the tool and go to `sink`, or to stderr without one.
  explicit Diagnostics(std::string tool, Sink sink = {});

  // Some of the work was not done: the tool will end with status 2.
  void error(const Problem& problem);
  // Worth knowing, but the exit status stays as it is.
  void warning(const Problem& problem);
  // Progress or a summary.
  void note(std::string_view text);

  // `observer` is shown each message as well, one at a time. Set it before other threads report.
  void observe(Observer observer) { observer_ = std::move(observer); }

  bool failed() const { return failed_; }

 private:
  void send(Severity severity, const Problem& problem, std::string_view text);

  std::string tool_;
  Sink sink_;
  Observer observer_;
  std::mutex mutex_;
  std::atomic<bool> failed_ = false;
};

}  // namespace om
