// Reports errors and warnings that do not stop a run.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>

#include "common/base/util/error.h"

namespace om {

// Formats "file:line: cause", followed by "  hint: remedy" on a second line. Safe to show on a terminal.
std::string describe(const Problem& problem);

enum class Severity { kError, kWarning, kNote };

// Safe to share between threads; each message is written whole.
class Diagnostics {
 public:
  using Sink = std::function<void(std::string_view message)>;
  using Observer = std::function<void(Severity, const Problem&)>;

  // Messages start with the name of the tool and go to `sink`, or to stderr without one.
  explicit Diagnostics(std::string tool, Sink sink = {});

  // Reports that some of the work was not done. The tool will exit with status 2.
  void error(const Problem& problem);
  // Does not change the exit status.
  void warning(const Problem& problem);
  // Reports progress or a summary.
  void note(std::string_view text);

  // Also passes each message to `observer`, one at a time. Call this before other threads report anything.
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
