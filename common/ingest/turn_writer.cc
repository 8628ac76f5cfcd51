#include "common/ingest/turn_writer.h"

#include <algorithm>
#include <future>
#include <map>
#include <set>
#include <unordered_map>

#include "common/base/parallel.h"
#include "common/redact/redact.h"
#include "common/store/append.h"
#include "common/store/truth.h"

namespace om {
namespace {

using Known = std::vector<const Turn*>;

std::string without_quote_marks(std::string text) {
  std::erase_if(text, [](char c) { return c == '"' || c == '\\'; });
  return text;
}

// A text that was only cut short, redacted by other rules or freed of a client's quotes is the same text.
bool has_other_text(const Turn& turn, const Known& known) {
  bool id_is_known = false;
  for (const Turn* other : known) {
    if (other->id != turn.id || other->source != turn.source) continue;
    if (agree_but_for_secrets(other->user, turn.user) ||
        without_quote_marks(other->user) == without_quote_marks(turn.user))
      return false;
    id_is_known = true;
  }
  return id_is_known;
}

// A new id or alias is worth a line even in a poorer copy: it may join turns that are still apart.
bool brings_a_key(const std::vector<std::uint64_t>& keys, const Known& known) {
  std::set<std::uint64_t> unseen(keys.begin(), keys.end());
  for (const Turn* other : known) {
    for (const std::uint64_t key : identity_keys(*other)) unseen.erase(key);
  }
  return !unseen.empty();
}

struct DayFile {
  std::string name;
  std::string lines;
};

// A new day costs three syncs, and an import brings hundreds of days. So they go in waves: syncs that wait
// side by side share the file system's commits, and one wave is indexed while the next waits for the disk.
void append_and_index(const Path& folder, std::span<const DayFile> files, index::TurnIndex& index) {
  static constexpr std::size_t kWave = 12;
  constexpr std::size_t kFewestForThreads = 4;
  const auto append_wave = [&folder](std::span<const DayFile> wave) {
    in_parallel(wave.size(), wave.size() < kFewestForThreads ? 1 : wave.size(),
                [&](std::size_t, std::size_t at) { append_lines(folder / wave[at].name, wave[at].lines); });
  };
  const auto take_wave = [&files] {
    const std::span<const DayFile> wave = files.first(std::min(files.size(), kWave));
    files = files.subspan(wave.size());
    return wave;
  };

  std::span<const DayFile> on_disk = take_wave();
  append_wave(on_disk);
  while (!on_disk.empty()) {
    const std::span<const DayFile> next = take_wave();
    const auto policy = next.empty() ? std::launch::deferred : std::launch::async | std::launch::deferred;
    std::future<void> appending = std::async(policy, append_wave, next);
    for (const DayFile& file : on_disk) index.take_appended(file.name);
    appending.get();
    on_disk = next;
  }
}

}  // namespace

std::vector<std::size_t> TurnWriter::write(const WriteAccess& access, std::span<Turn> turns) {
  if (turns.empty()) return {};
  return index::with_rising_effort(index::Effort::kAsSaved, [&](index::Effort effort) {
    try {
      if (!index_ || !index_->table().is_current())
        index_.emplace(access.store(), &access, effort, *diagnostics_);
      index_->close_file();
      return append(access, turns);
    } catch (...) {
      index_.reset();
      throw;
    }
  });
}

std::vector<std::size_t> TurnWriter::append(const WriteAccess& access, std::span<Turn> turns) {
  // Returns the lines that wait for that day's file.
  std::map<std::chrono::sys_days, std::string> lines_by_day;
  const auto catch_up = [&](Time time) -> std::string& {
    const auto [day, is_new] = lines_by_day.try_emplace(std::chrono::floor<std::chrono::days>(time));
    if (is_new) index_->catch_up(format_date(time));
    return day->second;
  };

  std::vector<std::size_t> conflicts;
  std::unordered_multimap<std::uint64_t, const Turn*> accepted;
  for (Turn& turn : turns) {
    // A killed writer may have left this very turn there, unindexed.
    catch_up(turn.time ? *turn.time : now());
    const std::vector<std::uint64_t> keys = identity_keys(turn);
    const std::vector<index::Version> stored = index_->versions(keys);
    Known known;
    for (const index::Version& version : stored) known.push_back(&version.turn);
    for (const std::uint64_t key : keys) {
      for (auto [other, last] = accepted.equal_range(key); other != last; ++other)
        known.push_back(other->second);
    }
    if (!turn.time) turn.time = known.empty() ? next_time() : known.front()->time;

    const bool conflict = has_other_text(turn, known);
    if (conflict) conflicts.push_back(static_cast<std::size_t>(&turn - turns.data()));
    const bool fullest =
        std::ranges::all_of(known, [&](const Turn* other) { return is_fuller(turn, *other); });
    if (!fullest && !conflict && !brings_a_key(keys, known)) continue;
    catch_up(*turn.time).append(to_json(turn)).append("\n");
    for (const std::uint64_t key : keys) accepted.emplace(key, &turn);
  }

  std::erase_if(lines_by_day, [](const auto& day) { return day.second.empty(); });
  const std::string device = lines_by_day.empty() ? "" : access.device();
  std::vector<DayFile> files;
  files.reserve(lines_by_day.size());
  for (auto& [day, lines] : lines_by_day)
    files.push_back({turn_file(format_date(day), device), std::move(lines)});
  append_and_index(access.store().hippocampus(), files, *index_);
  index_->commit();
  return conflicts;
}

// Turns that arrive in one millisecond keep their order, unless that would run far ahead of the clock.
Time TurnWriter::next_time() {
  const Time present = now();
  last_time_ =
      std::clamp(last_time_ + std::chrono::milliseconds(1), present, present + std::chrono::seconds(1));
  return last_time_;
}

}  // namespace om
