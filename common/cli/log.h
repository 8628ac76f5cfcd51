// The log, in local/log/, of messages from tools that ran without a terminal. See om-status(1).
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/util/diagnostics.h"
#include "common/base/util/time.h"
#include "common/store/files/store.h"

namespace om {
class Redactor;
}

namespace om::cli {

struct LogEntry {
  Time time;
  std::string tool;
  Severity severity = Severity::kError;
  Problem problem;
};

// Returns "error", "warning" or "info".
std::string_view name_of(Severity severity);

// Not thread-safe, but any number of processes may log at once. Logging never throws, never blocks and never
// creates a store. The settings are read only when the first message is written.
class Log {
 public:
  Log(Store store, std::string tool);
  ~Log();

  // Redacts the message and appends it. When the file reaches half of log.size_kib it is rotated, replacing
  // the previous rotated file.
  void write(Severity severity, const Problem& problem);

  // Records that the tool has just succeeded, or failed with `error`.
  void note_outcome(const std::optional<Problem>& error);

 private:
  void read_settings();
  std::string line_for(Severity severity, Problem problem);
  void append(std::string_view line) const;

  Store store_;
  std::string tool_;
  bool has_settings_ = false;
  std::optional<Severity> least_ = Severity::kWarning;  // Empty if logging is off.
  std::uint64_t most_bytes_;
  std::unique_ptr<Redactor> redactor_;
};

Path log_file(const Store& store);

// Returns the entries, oldest first. Damaged lines are skipped.
std::vector<LogEntry> read_log(const Store& store);

struct Outcome {
  std::optional<Time> last_success;
  std::optional<LogEntry> last_error;

  bool is_failing() const { return last_error && (!last_success || *last_success < last_error->time); }
};

// Returns what the tool recorded with Log::note_outcome().
Outcome read_outcome(const Store& store, const std::string& tool);

}  // namespace om::cli
