#include "tools/om-score/batch.h"

#include <fmt/core.h>

#include <utility>

#include "common/base/strings.h"
#include "common/base/utf8.h"
#include "common/store/checkpoints.h"

namespace om {
namespace {

using Clock = std::chrono::steady_clock;

// A batch ends when its input pauses, or it is this old or this large.
constexpr std::chrono::milliseconds kPause{5};
constexpr std::chrono::milliseconds kOldest{300};
constexpr std::uint64_t kLargest = 16 * kMiB;

std::string short_line(std::string_view lead, std::string_view text) {
  const std::string line = fmt::format("{}  {}", lead, squeeze(clip(text, 4 * kKiB)));
  return abbreviate(printable_line(line), Output::width() - 1);
}

}  // namespace

Batcher::Batcher(Tool& tool, ScoreOptions options)
    : tool_(tool),
      options_(options),
      door_(tool.store(), tool.config(), tool.profile(), tool.diagnostics()) {}

void Batcher::consume(File& file) {
  file_ = file.path().string();
  since_checkpoint_ = 0;
  RecordReader reader(file, tool_.diagnostics());
  while (auto next = reader.next()) {
    const auto deadline = Clock::now() + kOldest;
    const std::uint64_t limit = reader.bytes_read() + kLargest;
    do {
      std::visit([&](auto& record) { add(std::move(record), next->line); }, next->record);
    } while (Clock::now() < deadline && reader.bytes_read() < limit && reader.ready(kPause) &&
             (next = reader.next()));
    flush();
  }
}

void Batcher::add(Turn turn, std::uint64_t line) {
  ++since_checkpoint_;
  if (!door_.prepare(turn)) return;
  turns_.push_back(std::move(turn));
  turn_lines_.push_back(line);
}

void Batcher::add(Memory memory, std::uint64_t /*line*/) {
  ++since_checkpoint_;
  if (door_.prepare(memory)) memories_.push_back(std::move(memory));
}

void Batcher::add(Checkpoint checkpoint, std::uint64_t line) {
  const std::uint64_t arrived = std::exchange(since_checkpoint_, 0);
  if (arrived == checkpoint.turns) {
    checkpoints_.push_back(std::move(checkpoint));
  } else if (!options_.no_store) {
    tool_.diagnostics().warning(
        {file_, line,
         fmt::format("{} of {} records arrived from {}, so its checkpoint is not saved", arrived,
                     checkpoint.turns, checkpoint.path),
         "nothing is lost: the next om-parse sends them again"});
  }
}

void Batcher::flush() {
  if (!options_.no_store) store();
  for (Turn& turn : turns_) {
    if (!turn.time) turn.time = now();
  }
  if (!options_.quiet) print();
  turns_.clear();
  turn_lines_.clear();
  memories_.clear();
  checkpoints_.clear();
}

void Batcher::store() {
  if (turns_.empty() && memories_.empty() && checkpoints_.empty()) return;
  const WriteAccess access(tool_.store());
  for (const std::size_t conflict : door_.store_turns(access, turns_)) {
    tool_.diagnostics().error(
        {file_, turn_lines_[conflict],
         R"(this "id" is already stored with another "user" text; both are kept on disk, )"
         "but searches show only the fuller",
         R"(give each turn of a source its own "id", or leave "id" out)"});
  }
  door_.store_memories(access, memories_);
  save_checkpoints(access, checkpoints_);
}

void Batcher::print() {
  Output& out = tool_.output();
  const bool terminal = Output::is_terminal();
  for (const Turn& turn : turns_) {
    if (turn.salience < options_.minimum) continue;
    if (!terminal) {
      out.line(to_json(turn));
      continue;
    }
    const std::string signals = turn.signals.empty() ? "" : fmt::format("  [{}]", join(turn.signals, ", "));
    out.line(short_line(fmt::format("{:.2f}  {}{}", turn.salience.value_or(0), turn.source, signals),
                        turn.user.empty() ? turn.assistant : turn.user));
  }
  for (const Memory& memory : memories_) {
    out.line(terminal ? short_line(fmt::format("kept  {}", name_of(memory.category)), memory.text)
                      : to_json(memory));
  }
  out.flush();
}

}  // namespace om
