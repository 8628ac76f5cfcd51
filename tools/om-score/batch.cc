#include "tools/om-score/batch.h"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <utility>

#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/memory/cortex/import.h"
#include "common/store/files/checkpoints.h"
#include "common/store/files/forgotten_checkpoints.h"
#include "common/store/project/exclusions.h"

namespace om {
namespace {

using Clock = std::chrono::steady_clock;

// A batch ends when its input pauses, when it is this old and no input is waiting, or when it is this large.
constexpr std::chrono::milliseconds kPause{5};
constexpr std::chrono::milliseconds kMaxBatchAge{300};
constexpr std::uint64_t kMaxBatchBytes = 8 * kMiB;

std::string short_line(std::string_view lead, std::string_view text) {
  const std::string line = fmt::format("{}  {}", lead, squeeze(clip(text, 4 * kKiB)));
  return abbreviate(printable_line(line), cli::Output::width() - 1);
}

}  // namespace

Batcher::Batcher(cli::Tool& tool, ScoreOptions options) : tool_(tool), options_(options) {
  // Hooks run om-score --quiet. If there is no input, a mistake in the config must not make the hook fail, so
  // in that case the config is read only when a record arrives.
  if (!options.quiet) open_ingester();
}

void Batcher::open_ingester() {
  if (!ingester_) ingester_.emplace(tool_.store(), tool_.config(), tool_.profile(), tool_.diagnostics());
}

void Batcher::consume(File& file) {
  since_checkpoint_ = 0;
  RecordReader reader(file, tool_.diagnostics());
  // While more input is waiting, three batches are under way: one is read and redacted, the one before it is
  // scored, and the one before that is stored.
  std::shared_future<void> previous;
  std::shared_future<void> before_previous;
  const auto wait_for = [](const std::shared_future<void>& task) {
    if (task.valid()) task.get();
  };
  std::size_t room = 0;
  for (bool more = true; more;) {
    Batch batch{.file = file.path().string()};
    batch.turns.reserve(room);
    more = fill(reader, batch);
    // Importing memories uses the rules, so no later batch may be scored meanwhile.
    const bool can_go_on = more && batch.memories.empty() && reader.ready({});
    room = can_go_on ? batch.turns.capacity() : 0;
    wait_for(before_previous);
    auto task = [this, wait_for, earlier = previous, batch = std::move(batch)]() mutable {
      Batch own = std::move(batch);
      score(own);
      wait_for(std::exchange(earlier, {}));
      finish(own);
    };
    if (can_go_on) {
      before_previous = std::exchange(previous, std::async(std::launch::async, std::move(task)));
    } else {
      task();
    }
  }
}

// Returns false at the end of the input.
bool Batcher::fill(RecordReader& reader, Batch& batch) {
  auto next = reader.next();
  if (next) open_ingester();
  const auto deadline = Clock::now() + kMaxBatchAge;
  const std::uint64_t limit = reader.bytes_read() + kMaxBatchBytes;
  for (; next; next = reader.next()) {
    std::visit([&](auto& record) { add(std::move(record), next->line, batch); }, next->record);
    const bool has_more = reader.ready({}) || (Clock::now() < deadline && reader.ready(kPause));
    if (!has_more || reader.bytes_read() >= limit) return true;
  }
  return false;
}

void Batcher::add(Turn turn, std::uint64_t line, Batch& batch) {
  ++since_checkpoint_;
  if (!ingester_->clean(turn)) return;
  if (turn.project == environment("HOME")) turn.project.clear();  // The home folder is not a project.
  batch.turns.push_back(std::move(turn));
  batch.turn_lines.push_back(line);
}

void Batcher::add(Memory memory, std::uint64_t /*line*/, Batch& batch) {
  ++since_checkpoint_;
  if (ingester_->prepare(memory)) batch.memories.push_back(std::move(memory));
}

void Batcher::add(Checkpoint checkpoint, std::uint64_t line, Batch& batch) {
  const std::uint64_t arrived = std::exchange(since_checkpoint_, 0);
  if (arrived == checkpoint.turns) {
    batch.checkpoints.push_back(std::move(checkpoint));
  } else if (!options_.no_store) {
    tool_.diagnostics().warning(
        {batch.file, line,
         fmt::format("{} of {} records arrived from {}, so its checkpoint is not saved", arrived,
                     checkpoint.turns, checkpoint.path),
         "nothing is lost: the next om-parse sends them again"});
  }
}

void Batcher::score(Batch& batch) {
  const std::scoped_lock lock(scoring_);
  for (Turn& turn : batch.turns) ingester_->score(turn);
}

void Batcher::finish(Batch& batch) {
  if (!options_.no_store) store(batch);
  for (Turn& turn : batch.turns) {
    if (!turn.time) turn.time = now();
  }
  if (!options_.quiet) print(batch);
}

void Batcher::store(Batch& batch) {
  if (batch.turns.empty() && batch.memories.empty() && batch.checkpoints.empty()) return;
  const WriteAccess access(tool_.store());
  for (const std::size_t conflict : ingester_->store_turns(access, batch.turns)) {
    tool_.diagnostics().error(
        {batch.file, batch.turn_lines[conflict],
         R"(this "id" is already stored with another "user" text; both are kept on disk, )"
         "but searches show only the fuller one",
         R"(give each turn of a source its own "id", or leave "id" out)"});
  }
  turns_stored_ += batch.turns.size();
  if (!batch.memories.empty()) {
    const Exclusions exclusions(Config(tool_.store().config()));
    std::erase_if(batch.memories, [&](const Memory& each) {
      return exclusions.covers("", {each.project, each.repo});
    });
  }
  memory::import_memories(access, *ingester_, batch.memories, tool_.diagnostics());
  if (batch.checkpoints.empty()) return;
  save_checkpoints(access, batch.checkpoints);
  const Tombstones tombstones(access.store());
  const auto is_forgotten = [&](const Checkpoint& each) { return is_of_forgotten_project(each, tombstones); };
  if (std::ranges::any_of(batch.checkpoints, is_forgotten)) mask_forgotten_checkpoints(access, tombstones);
}

void Batcher::print(const Batch& batch) {
  cli::Output& out = tool_.output();
  const bool terminal = cli::Output::is_terminal();
  for (const Turn& turn : batch.turns) {
    if (turn.salience < options_.minimum) continue;
    if (!terminal) {
      out.line(to_json(turn));
      continue;
    }
    const std::string signals = turn.signals.empty() ? "" : fmt::format("  [{}]", join(turn.signals, ", "));
    out.line(short_line(fmt::format("{:.2f}  {}{}", turn.salience.value_or(0), turn.source, signals),
                        turn.user.empty() ? turn.assistant : turn.user));
  }
  for (const Memory& memory : batch.memories) {
    out.line(terminal ? short_line(fmt::format("kept  {}", name_of(memory.category)), memory.text)
                      : to_json(memory));
  }
  out.flush();
}

}  // namespace om
