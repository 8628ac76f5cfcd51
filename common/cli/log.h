// What tools reported while no one was watching, in local/log/. See om-status(1).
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

// "error", "warning" or "info".
std::string_view name_of(Severity severity);

// For one thread at a time, and any number of processes. Best effort: it never fails, never waits, and never
// creates a store. Making one costs nothing; the settings are read at the first message.
class Log {
 public:
  Log(Store store, std::string tool);
  ~Log();

  // Redacted first. When the log is half of log.size_kib, it takes the place of the half before it.
  void write(Severity severity, const Problem& problem);

  // Notes that the tool has just succeeded, or failed with `error`.
  void note_outcome(const std::optional<Problem>& error);

 private:
  void read_settings();
  std::string line_for(Severity severity, Problem problem);
  void append(std::string_view line) const;

  Store store_;
  std::string tool_;
  bool has_settings_ = false;
  std::optional<Severity> least_ = Severity::kWarning;  // Nothing: the log is off.
  std::uint64_t most_bytes_;
  std::unique_ptr<Redactor> redactor_;
};

Path log_file(const Store& store);

// Oldest first. Damaged lines are passed over.
std::vector<LogEntry> read_log(const Store& store);

struct Outcome {
  std::optional<Time> last_success;
  std::optional<LogEntry> last_error;

  bool is_failing() const { return last_error && (!last_success || *last_success < last_error->time); }
};

// Of a tool that calls Log::note_outcome().
Outcome read_outcome(const Store& store, const std::string& tool);

}  // namespace om::cli
