#include "tools/om-parse/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "common/base/os/file.h"
#include "common/base/util/strings.h"
#include "common/cli/output.h"

namespace om::parse {
namespace {

using namespace std::chrono_literals;

}  // namespace

ProgressMeter::ProgressMeter(std::uint64_t total_bytes)
    : total_bytes_(total_bytes),
      watched_(::isatty(STDERR_FILENO) != 0),
      may_draw_(watched_ && !cli::Output::is_terminal() && environment("TERM") != "dumb"),
      next_draw_(std::chrono::steady_clock::now() + 400ms) {}

void ProgressMeter::count(const Item& item) {
  Count& count = counts_[item.source->name];
  ++(item.is_memory ? count.memories : count.turns);
}

void ProgressMeter::draw() {
  if (!may_draw_ || std::chrono::steady_clock::now() < next_draw_) return;
  next_draw_ = std::chrono::steady_clock::now() + 100ms;
  std::uint64_t turns = 0;
  for (const auto& [source, count] : counts_) turns += count.turns;
  const std::uint64_t read = bytes_read;
  const std::string done =
      read <= total_bytes_ && total_bytes_ > 0
          ? fmt::format("{}% of {} MB", read * 100 / total_bytes_, total_bytes_ / 1'000'000)
          : fmt::format("{} MB", read / 1'000'000);
  write_all(STDERR_FILENO, fmt::format("\rom-parse: {}, {}\x1b[K", done, counted(turns, "turn", "turns")));
  drawn_ = true;
}

void ProgressMeter::erase() {
  if (drawn_) write_all(STDERR_FILENO, "\r\x1b[K");
  drawn_ = false;
}

void ProgressMeter::summarise(Diagnostics& diagnostics, std::string_view if_nothing) {
  erase();
  if (!watched_) return;
  if (counts_.empty()) diagnostics.note(if_nothing);
  for (const auto& [source, count] : counts_) {
    std::vector<std::string> parts;
    if (count.turns > 0) parts.push_back(counted(count.turns, "turn", "turns"));
    if (count.memories > 0) parts.push_back(counted(count.memories, "memory", "memories"));
    diagnostics.note(fmt::format("{}: {}", source, join(parts, ", ")));
  }
}

}  // namespace om::parse
