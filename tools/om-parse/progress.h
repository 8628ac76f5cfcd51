// Shows the progress of a long run on a terminal, and at the end a count for each source.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <map>
#include <string_view>

#include "common/base/util/diagnostics.h"
#include "tools/om-parse/batch.h"

namespace om::parse {

// Silent unless stderr is a terminal.
class ProgressMeter {
 public:
  explicit ProgressMeter(std::uint64_t total_bytes);
  ProgressMeter(const ProgressMeter&) = delete;
  ProgressMeter& operator=(const ProgressMeter&) = delete;
  ~ProgressMeter() { erase(); }

  // Other threads may use only this member.
  std::atomic<std::uint64_t> bytes_read = 0;

  void count(const Item& item);
  bool counted_any() const { return !counts_.empty(); }

  // May be called often. It draws at most ten times a second, and not at all in a short run.
  void draw();
  // Clears the line, so that a message can be printed.
  void erase();
  void summarise(Diagnostics& diagnostics, std::string_view if_nothing);

 private:
  struct Count {
    std::uint64_t turns = 0;
    std::uint64_t memories = 0;
  };

  std::uint64_t total_bytes_;
  bool watched_;
  bool may_draw_;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point next_draw_;
  std::map<std::string_view, Count> counts_;
};

}  // namespace om::parse
