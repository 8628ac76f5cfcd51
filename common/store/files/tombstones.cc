#include "common/store/files/tombstones.h"

#include <algorithm>
#include <cstring>

#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/store/files/damage.h"
#include "common/store/files/journal_lines.h"
#include "common/store/files/read_positions.h"
#include "common/store/files/record_files.h"
#include "common/store/records/future_dates.h"
#include "common/store/records/proposal.h"
#include "common/store/records/record.h"

namespace om {
namespace {

// Increase this after any change to the entries that add() makes from a tombstone.
constexpr std::uint64_t kCacheVersion = 1;

// Every tombstone adds an entry with the first key, and one with the second if it has facts.
constexpr std::uint64_t kTimeKey = 0;
constexpr std::uint64_t kFactsKey = 1;

Path tombstone_cache(const Store& store) { return store.local() / "tombstones"; }

std::uint64_t memory_key(std::string_view id) { return hash_fields({"memory", id}); }
std::uint64_t gap_key(std::uint64_t conversation) { return hash("gap", conversation); }
std::uint64_t role_play_key(std::uint64_t conversation) { return hash("role-play", conversation); }

std::uint64_t conversation_of(const Turn& turn) {
  return conversation_key(turn.profile, turn.source, turn.conversation);
}

template <typename T>
std::string_view raw_bytes(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

// Moves back the times of tombstones that were dated in the future. A correction may itself have been
// corrected.
void apply_corrections(std::vector<Tombstone>& tombstones) {
  std::map<Time, Time> noticed;
  for (const Tombstone& each : tombstones) {
    if (each.corrects <= each.time) continue;
    Time& first = noticed.try_emplace(*each.corrects, each.time).first->second;
    first = std::min(first, each.time);
  }
  std::erase_if(tombstones, [](const Tombstone& each) { return each.corrects.has_value(); });
  for (Tombstone& each : tombstones) {
    for (auto found = noticed.find(each.time); found != noticed.end(); found = noticed.find(each.time)) {
      if (each.newest && each.newest <= found->second) {
        each.time = *each.newest;
      } else {
        // We cannot tell which turns of its conversations and projects came before it, so it covers only the
        // turns that it lists.
        each.time = found->second;
        each.conversations.clear();
        each.projects.clear();
      }
    }
  }
}

}  // namespace

std::vector<Tombstone> read_tombstones(const Store& store) {
  std::vector<Tombstone> tombstones;
  json::Document document;
  for_each_journal_line(store, [&](std::string_view line) {
    if (!contains(line, R"(bstone")")) return;  // "tombstone": a rare first letter is faster to find.
    for (const std::string_view record : split_records(line)) {
      try {
        const json::Value object = parse_or_throw(document, record);
        if (kind_of(object) == "tombstone") tombstones.push_back(read_tombstone(object));
      } catch (const Error&) {
        continue;
      }
    }
  });
  apply_corrections(tombstones);
  return tombstones;
}

Tombstones::Tombstones(Store store) : store_(std::move(store)) { refresh(); }

void Tombstones::refresh() {
  const std::vector<std::string> names = journal_files(store_);
  std::uint64_t journal = names.empty() ? 0 : kCacheVersion;
  for (const std::string& name : names)
    journal = hash(name, journal + digest(stamp_of(store_.journal() / name).value_or(Stamp{})));
  if (journal == journal_) return;
  entries_.clear();
  journal_ = 0;  // Stays invalid if reading throws.
  cached_ = read_cache(journal);
  if (!cached_) {
    for (const Tombstone& tombstone : read_tombstones(store_)) add(tombstone);
    sort();
  }
  journal_ = journal;
}

// The cache file holds a checksum, seeded with the journal's digest, followed by the entries.
bool Tombstones::read_cache(std::uint64_t journal) {
  const std::string file = read_file_if_exists(tombstone_cache(store_)).value_or("");
  const std::string_view body = std::string_view(file).substr(std::min(file.size(), to_hex(0).size()));
  if (body.size() % sizeof(Entry) != 0 || !file.starts_with(to_hex(hash(body, journal)))) return false;
  entries_.resize(body.size() / sizeof(Entry));
  if (!body.empty()) std::memcpy(static_cast<void*>(entries_.data()), body.data(), body.size());
  return true;
}

void Tombstones::cache(const WriteAccess& access) {
  if (cached_) return;
  const std::string_view body = raw_bytes(entries_);
  replace_file(tombstone_cache(access.store()), to_hex(hash(body, journal_)).append(body),
               Durability::kCache);
  cached_ = true;
}

void Tombstones::correct_dates(const WriteAccess& access) {
  const Time limit = latest_valid_time();
  if (latest(kTimeKey) <= limit) return;
  std::string lines;
  for (const Tombstone& tombstone : read_tombstones(store_)) {
    if (tombstone.time > limit) lines += to_json(Tombstone{.time = now(), .corrects = tombstone.time}) + '\n';
  }
  append_to_journal(access, lines);
  refresh();
}

void Tombstones::add_unsaved(const Tombstone& tombstone) {
  add(tombstone);
  sort();
  cached_ = true;  // This tombstone is not in the journal, so cache() must never save it.
}

void Tombstones::add(const Tombstone& tombstone) {
  entries_.push_back({kTimeKey, tombstone.time});
  if (!tombstone.facts.empty()) entries_.push_back({kFactsKey, tombstone.time});
  for (const std::string& id : tombstone.memories) entries_.push_back({memory_key(id), tombstone.time});
  for (const auto* keys : {&tombstone.turns, &tombstone.conversations, &tombstone.projects,
                           &tombstone.secrets, &tombstone.versions}) {
    for (const std::uint64_t key : *keys) entries_.push_back({key, tombstone.time});
  }
  for (const Gap& gap : tombstone.gaps) {
    entries_.push_back({gap_key(gap.conversation), gap.time});
    if (gap.role_play) entries_.push_back({role_play_key(gap.conversation), gap.time});
  }
}

void Tombstones::sort() {
  std::ranges::sort(entries_);
  entries_.erase(std::unique(entries_.begin(), entries_.end()), entries_.end());
}

std::uint64_t Tombstones::fingerprint() const { return empty() ? 0 : hash(raw_bytes(entries_)); }

std::optional<Time> Tombstones::latest(std::uint64_t key, Time until) const {
  const auto after = std::ranges::upper_bound(entries_, Entry{key, until});
  if (after == entries_.begin() || std::prev(after)->key != key) return std::nullopt;
  return std::prev(after)->time;
}

bool Tombstones::has_facts() const { return latest(kFactsKey).has_value(); }

std::vector<FactSignature> Tombstones::facts() const {
  std::vector<FactSignature> all;
  if (!has_facts()) return all;
  for (Tombstone& tombstone : read_tombstones(store_))
    std::ranges::move(tombstone.facts, std::back_inserter(all));
  return all;
}

std::optional<Time> Tombstones::forgot(std::string_view memory) const {
  return empty() ? std::nullopt : latest(memory_key(memory));
}

bool Tombstones::covers_project(std::string_view profile, std::string_view project, Time time) const {
  return !project.empty() && latest(project_key(profile, project)) >= time;
}

bool Tombstones::covers(const Turn& turn) const {
  if (empty()) return false;
  if (std::ranges::any_of(identity_keys(turn), [this](std::uint64_t key) { return latest(key).has_value(); }))
    return true;
  if (turn.parser_revision == 0 && latest(uncorrected_key(turn.source, turn.id))) return true;
  // If a turn was forgotten before om-parse split it, the parts split from it are forgotten too.
  if (!turn.split_from.empty() &&
      latest(identity_key(turn.source, turn.split_from)) >= turn.time.value_or(Time()) &&
      !latest(uncorrected_key(turn.source, turn.split_from))) {
    return true;
  }
  return turn.time && (latest(conversation_of(turn)) >= *turn.time ||
                       covers_project(turn.profile, turn.project, *turn.time) ||
                       covers_project(turn.profile, turn.repo, *turn.time));
}

bool Tombstones::covers(const Memory& memory) const {
  if (empty()) return false;
  // A model on another device may have proposed this memory before the tombstone was synced there, in which
  // case the tombstone does not list its id.
  if (is_proposal(memory) && covers(memory.evidence.front())) return true;
  const Time created = memory.created.value_or(memory.updated.value_or(Time()));
  // A forgotten memory stays forgotten when it is imported again, even if the file now has a later date.
  const bool is_import = memory.by == Author::kImport || !memory.updated;
  return forgot(memory.id) >= (is_import ? Time::min() : created) ||
         latest(version_key(memory.id, created)) || covers_project(memory.profile, memory.project, created) ||
         covers_project(memory.profile, memory.repo, created);
}

bool Tombstones::covers(const Edit& edit) const {
  const Time created = edit.created.value_or(edit.time);
  return !empty() && (forgot(edit.memory) >= created || latest(version_key(edit.memory, created)));
}

bool Tombstones::covers(const Evidence& evidence) const {
  return !empty() && !evidence.turn.empty() && latest(identity_key(evidence.source, evidence.turn));
}

bool Tombstones::strip(Memory& memory) const {
  bool stripped = false;
  for (Evidence& evidence : memory.evidence) {
    if (!covers(evidence)) continue;
    evidence = {.source = evidence.source, .time = evidence.time};
    stripped = true;
  }
  return stripped;
}

bool Tombstones::strip(Edit& edit) const {
  if (std::erase_if(edit.anchor.evidence, [this](const Evidence& each) { return covers(each); }) == 0)
    return false;
  if (edit.anchor.evidence.empty()) edit.anchor = {};
  return true;
}

std::span<const Turn> Tombstones::turns_since_gap(std::span<const Turn> earlier, const Turn& turn) const {
  if (empty() || !turn.time) return earlier;
  const auto gap = latest(gap_key(conversation_of(turn)), *turn.time);
  while (gap && !earlier.empty() && earlier.front().time <= gap) earlier = earlier.subspan(1);
  return earlier;
}

bool Tombstones::covers_part_of_conversation(const Turn& turn) const {
  return !empty() && (latest(conversation_of(turn)) || latest(gap_key(conversation_of(turn))));
}

bool Tombstones::opened_role_play(const Turn& turn) const {
  return !empty() && latest(role_play_key(conversation_of(turn)));
}

}  // namespace om
