// The history of judge requests on all devices, kept in the dreamlog as lines of kind "model" and
// "local_judge". It shows which turns were read, so that none is paid for twice, and how many tokens were
// used today.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "common/base/util/time.h"
#include "common/store/files/store.h"
#include "common/store/records/turn.h"

namespace om::llm {

// Returns the keys that identify a turn in the log, even if it arrives again from another source.
std::vector<std::uint64_t> judge_log_keys(const Turn& turn);

struct Usage {
  std::uint64_t requests = 0;
  std::uint64_t input_tokens = 0;
  std::uint64_t output_tokens = 0;
  std::uint64_t milliseconds = 0;

  std::uint64_t tokens() const { return input_tokens + output_tokens; }
  Usage& operator+=(const Usage& more);
};

constexpr std::string_view kOutOfBudget = "budget";

// One request, or the reason why none was made.
struct JudgeLogEntry {
  Time time;
  std::string model;
  std::string outcome = "ok";
  Usage usage;
  std::uint64_t proposed = 0;
  std::uint64_t kept = 0;
  std::uint64_t rulings = 0;
  std::uint64_t pending = 0;  // The number of turns still unread afterwards.
  std::vector<std::uint64_t> read;
  std::vector<std::uint64_t> failed;  // The turns that may have caused the failure.
};

class JudgeLog {
 public:
  struct Failures {
    int count = 0;
    Time last;
  };

  // Counts only the failures of `model`, since another model may succeed. Skips damaged lines.
  JudgeLog(const Store& store, std::string model);

  const std::unordered_set<std::uint64_t>& read() const { return read_; }
  const std::unordered_set<std::uint64_t>& read_locally() const { return read_locally_; }
  const std::unordered_map<std::uint64_t, Failures>& failed() const { return failed_; }
  // Usage in the current UTC day.
  const Usage& today() const { return today_; }
  const Usage& ever() const { return ever_; }
  bool is_out_of_budget() const { return last_.outcome == kOutOfBudget; }

  // Appends and syncs the entry. Skips a failure that used no tokens and repeats today's last entry.
  void add(const WriteAccess& access, const JudgeLogEntry& entry);
  // Appends an entry for the local judge, which has no budget.
  void add_local(const WriteAccess& access, const JudgeLogEntry& entry);

 private:
  void take(const JudgeLogEntry& entry);

  std::string model_;
  Time day_ = std::chrono::floor<std::chrono::days>(now());
  std::unordered_set<std::uint64_t> read_, read_locally_;
  std::unordered_map<std::uint64_t, Failures> failed_;
  Usage today_, ever_;
  JudgeLogEntry last_;
};

}  // namespace om::llm
