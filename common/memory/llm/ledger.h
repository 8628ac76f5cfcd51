// What the judges have been asked, on any device: the dreamlog's lines of the kinds "model" and
// "local_judge". They tell which turns are read, so that none is paid for twice, and what the day has cost.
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

// By which the ledger knows a turn, also when it comes back from another source.
std::vector<std::uint64_t> ledger_keys(const Turn& turn);

struct Usage {
  std::uint64_t requests = 0;
  std::uint64_t input_tokens = 0;
  std::uint64_t output_tokens = 0;
  std::uint64_t milliseconds = 0;

  std::uint64_t tokens() const { return input_tokens + output_tokens; }
  Usage& operator+=(const Usage& more);
};

constexpr std::string_view kOutOfBudget = "budget";

// One request, or one reason why none was made.
struct Entry {
  Time time;
  std::string model;
  std::string outcome = "ok";
  Usage usage;
  std::uint64_t proposed = 0;
  std::uint64_t kept = 0;
  std::uint64_t rulings = 0;
  std::uint64_t pending = 0;  // Turns, after this.
  std::vector<std::uint64_t> read;
  std::vector<std::uint64_t> failed;  // Those that may be to blame.
};

class Ledger {
 public:
  struct Failures {
    int count = 0;
    Time last;
  };

  // Only the failures of `model` count: another may do better. Damaged lines are passed over.
  Ledger(const Store& store, std::string model);

  const std::unordered_set<std::uint64_t>& read() const { return read_; }
  const std::unordered_set<std::uint64_t>& read_locally() const { return read_locally_; }
  const std::unordered_map<std::uint64_t, Failures>& failed() const { return failed_; }
  // By UTC.
  const Usage& today() const { return today_; }
  const Usage& ever() const { return ever_; }
  bool is_out_of_budget() const { return last_.outcome == kOutOfBudget; }

  // On disk on return. A failure that cost nothing is left out if it only repeats the day's last line.
  void add(const WriteAccess& access, const Entry& entry);
  // The same for the local judge, which costs nothing.
  void add_local(const WriteAccess& access, const Entry& entry);

 private:
  void take(const Entry& entry);

  std::string model_;
  Time day_ = std::chrono::floor<std::chrono::days>(now());
  std::unordered_set<std::uint64_t> read_, read_locally_;
  std::unordered_map<std::uint64_t, Failures> failed_;
  Usage today_, ever_;
  Entry last_;
};

}  // namespace om::llm
