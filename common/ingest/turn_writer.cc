#include "common/ingest/turn_writer.h"

#include <algorithm>
#include <future>
#include <map>
#include <unordered_map>
#include <utility>

#include "common/base/util/parallel.h"
#include "common/store/files/append.h"
#include "common/store/files/record_files.h"
#include "common/store/files/sync_links.h"
#include "common/store/records/future_dates.h"
#include "common/store/redact/redact.h"

namespace om::ingest {
namespace {

// The versions of turns in the index, together with those that this batch is about to add.
class Versions {
 public:
  Versions(const index::TurnIndex& index, std::size_t turns) : index_(index) { added_.reserve(4 * turns); }

  // Returns the versions that readers would use for a turn with these keys. Valid until the next call.
  std::vector<const Turn*> fullest(const std::vector<std::uint64_t>& keys) {
    stored_ = index_.fullest(keys);
    std::vector<const Turn*> found;
    found.reserve(stored_.size() + keys.size());
    for (const index::Version& version : stored_) found.push_back(&version.turn);
    for (const std::uint64_t key : keys) {
      if (const auto added = added_.find(key); added != added_.end()) found.push_back(added->second);
    }
    return found;
  }

  bool has(std::uint64_t key) const { return added_.contains(key) || index_.table().find_last(key); }

  // Whether the turn's id is stored with a different prompt. Truncation and different redaction do not count.
  bool has_other_text(const Turn& turn, std::vector<const Turn*> others) const {
    const std::uint64_t id = identity_key(turn.source, turn.id);
    if (!has(id) || has(index::prompt_key(turn))) return false;
    std::optional<Turn> last;
    if (const auto doc = index_.table().find_last(id)) others.push_back(&last.emplace(index_.load(*doc)));
    return std::ranges::none_of(others, [&](const Turn* other) {
      return other->id == turn.id && other->source == turn.source &&
             equal_ignoring_secrets(other->user, turn.user);
    });
  }

  // `turn` must outlive this.
  void add(const Turn& turn, std::vector<std::uint64_t> keys) {
    keys.push_back(index::prompt_key(turn));
    for (const std::uint64_t key : keys) {
      const Turn*& best = added_[key];
      if (best == nullptr || is_fuller(turn, *best)) best = &turn;
    }
  }

 private:
  const index::TurnIndex& index_;
  std::vector<index::Version> stored_;
  std::unordered_map<std::uint64_t, const Turn*> added_;  // The fullest version for each key.
};

// Whether these versions belong to turns that are still separate, because they share no id or alias.
bool are_separate(const std::vector<const Turn*>& versions) {
  if (versions.size() < 2) return false;
  const std::vector<std::uint64_t> first = identity_keys(*versions.front());
  return std::ranges::any_of(versions, [&](const Turn* version) {
    const std::vector<std::uint64_t> keys = identity_keys(*version);
    return std::ranges::find_first_of(keys, first) == keys.end();
  });
}

const Turn* first_dated(const std::vector<const Turn*>& versions) {
  const auto found = std::ranges::find_if(versions, [](const Turn* each) { return !is_misdated(*each); });
  return found == versions.end() ? nullptr : *found;
}

// Marks a turn whose source dated it far in the future, so that its real time is unknown. A time that a wrong
// time zone could explain is accepted as recent. The turn is not marked if another version has a valid time.
void mark_if_misdated(Turn& turn, Time claimed, const std::vector<const Turn*>& others) {
  constexpr std::chrono::hours kMaxZoneOffset{14};
  if (claimed - *turn.time > kMaxZoneOffset && !is_misdated(turn) && first_dated(others) == nullptr)
    mark_undated(turn, claimed);
}

// A turn that arrives marked takes the time of a version that has a valid one.
void date_by_others(Turn& turn, const std::vector<const Turn*>& others) {
  const Turn* dated = is_misdated(turn) ? first_dated(others) : nullptr;
  if (dated == nullptr) return;
  turn.time = dated->time;
  std::erase_if(turn.extra, [](const ExtraField& field) { return field.name == kMisdatedField; });
}

struct DayFile {
  std::string name;
  std::string lines;
};

// Each new day costs three fsync() calls, and an import can add hundreds of days. So the files are written in
// groups: concurrent syncs share the file system's commits, and one group is indexed while the next is
// written.
void append_and_index(const Path& folder, std::span<const DayFile> files, index::TurnIndex& index) {
  static constexpr std::size_t kGroupSize = 12;
  constexpr std::size_t kMinForThreads = 4;
  const auto append_group = [&folder](std::span<const DayFile> group) {
    in_parallel(group.size(), group.size() < kMinForThreads ? 1 : group.size(),
                [&](std::size_t, std::size_t at) { append_lines(folder / group[at].name, group[at].lines); });
  };
  const auto take_group = [&files] {
    const std::span<const DayFile> group = files.first(std::min(files.size(), kGroupSize));
    files = files.subspan(group.size());
    return group;
  };

  std::span<const DayFile> on_disk = take_group();
  append_group(on_disk);
  while (!on_disk.empty()) {
    const std::span<const DayFile> next = take_group();
    const auto policy = next.empty() ? std::launch::deferred : std::launch::async | std::launch::deferred;
    std::future<void> appending = std::async(policy, append_group, next);
    for (const DayFile& file : on_disk) index.take_appended(file.name);
    appending.get();
    on_disk = next;
  }
}

}  // namespace

std::vector<std::size_t> TurnWriter::write(const WriteAccess& access, std::span<Turn> turns) {
  if (turns.empty()) return {};
  return index::retry_until_usable(index::RefreshMode::kAsSaved, [&](index::RefreshMode mode) {
    try {
      if (!index_ || !index_->table().is_current())
        index_.emplace(access.store(), &access, mode, *diagnostics_);
      index_->close_file();
      return append(access, turns);
    } catch (...) {
      index_.reset();
      throw;
    }
  });
}

std::vector<std::size_t> TurnWriter::append(const WriteAccess& access, std::span<Turn> turns) {
  // Updates the index for a day, and returns the buffer of new lines for that day's file.
  std::map<std::chrono::sys_days, std::string> lines_by_day;
  const auto catch_up = [&](Time time) -> std::string& {
    const auto [day, is_new] = lines_by_day.try_emplace(std::chrono::floor<std::chrono::days>(time));
    if (is_new) index_->catch_up(format_date(time));
    return day->second;
  };

  std::vector<std::size_t> conflicts;
  Versions versions(*index_, turns.size());
  for (Turn& turn : turns) {
    // A killed writer may have stored this same turn without indexing it.
    catch_up(turn.time ? *turn.time : now());
    // A turn cannot be from the future, so ignore such a time.
    const std::optional<Time> ahead =
        turn.time > latest_valid_time() ? std::exchange(turn.time, {}) : std::nullopt;
    if (ahead) catch_up(now());
    const std::vector<std::uint64_t> keys = identity_keys(turn);
    const std::vector<const Turn*> others = versions.fullest(keys);
    if (others.empty() && is_withdrawn(turn)) continue;
    if (!turn.time) turn.time = others.empty() ? next_time() : others.front()->time;
    date_by_others(turn, others);
    if (ahead) mark_if_misdated(turn, *ahead, others);

    const auto has_same_revision = [&](const Turn* other) {
      return other->parser_revision == turn.parser_revision;
    };
    const bool conflict = !others.empty() && std::ranges::all_of(others, has_same_revision) &&
                          versions.has_other_text(turn, others);
    if (conflict) conflicts.push_back(static_cast<std::size_t>(&turn - turns.data()));
    const bool fullest =
        std::ranges::all_of(others, [&](const Turn* other) { return is_fuller(turn, *other); });
    // Store even a less complete version if it links turns, or has a new id or alias that may do so later.
    const auto is_new = [&](std::uint64_t key) { return !versions.has(key); };
    if (!fullest && !conflict && std::ranges::none_of(keys, is_new) && !are_separate(others)) continue;
    catch_up(*turn.time).append(to_json(turn)).append("\n");
    versions.add(turn, keys);
  }

  std::erase_if(lines_by_day, [](const auto& day) { return day.second.empty(); });
  const std::string device = lines_by_day.empty() ? "" : access.device();
  std::vector<DayFile> files;
  files.reserve(lines_by_day.size());
  for (auto& [day, lines] : lines_by_day)
    files.push_back({turn_file(format_date(day), device), std::move(lines)});
  for (const DayFile& file : files) link_before_append(access, access.store().hippocampus() / file.name);
  append_and_index(access.store().hippocampus(), files, *index_);
  index_->commit();
  return conflicts;
}

// Returns increasing times, so that turns that arrive in the same millisecond keep their order. It never runs
// more than a second ahead of the clock.
Time TurnWriter::next_time() {
  const Time present = now();
  last_time_ =
      std::clamp(last_time_ + std::chrono::milliseconds(1), present, present + std::chrono::seconds(1));
  return last_time_;
}

}  // namespace om::ingest
