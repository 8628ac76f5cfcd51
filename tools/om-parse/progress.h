// What a person at a terminal sees: how far long work has come, and at the end what each source gave.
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
class Progress {
 public:
  explicit Progress(std::uint64_t total_bytes);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { erase(); }

  // The one member that other threads may use.
  std::atomic<std::uint64_t> bytes_read = 0;

  void count(const Item& item);
  bool counted_any() const { return !counts_.empty(); }

  // Call it often; it draws now and then, and not at all for quick work.
  void draw();
  // Makes way for a message.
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
