#include "tools/om-serve/api/review_list.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/store/files/append.h"
#include "common/store/files/read_positions.h"
#include "common/store/files/reviewed.h"
#include "tools/om-serve/api/lines.h"

namespace om::serve {
namespace {

constexpr std::chrono::days kRecent{30};

std::vector<Path> recent_logs(const Store& store) {
  const std::string first_day = format_date(now() - kRecent);
  std::vector<Path> logs;
  for (const std::string& day : list_directory(store.dreamlog())) {
    if (day < first_day || !parse_time(day)) continue;
    for (const std::string& name : list_directory(store.dreamlog() / day)) {
      if (name.ends_with(".ndjson")) logs.push_back(store.dreamlog() / day / name);
    }
  }
  return logs;
}

std::string reviewed_line(const memory::EditName& change) {
  return json::Writer()
      .begin_object()
      .field("memory", change.memory)
      .field("time", format_time(change.time))
      .end_object()
      .take();
}

// Returns, for each memory, the time up to which an edit has settled its changes. Keeping a suggestion does:
// that is a first status edit that makes the memory active, while a later one only undoes an archiving. And
// while the user has it archived there is nothing to review, though a dream logs the archiving when it
// arrives from another device.
std::unordered_map<std::string, Time> times_settled(const Store& store) {
  struct StatusEdit {
    bool activates = false;
    bool is_by_user = false;
  };
  std::map<std::string, std::map<Time, StatusEdit>> edits;
  std::vector<memory::EditName> undone;
  search_journal(store, R"("edit")", [&](json::Value line) {
    if (line["kind"].str() != "edit") return;
    const std::string id(line["memory"].str());
    if (const auto time = parse_time(line["undoes"].str())) undone.push_back({id, *time});
    if (const auto time = parse_time(line["time"].str()); time && line["status"])
      edits[id][*time] = {line["status"].str() == name_of(Status::kActive),
                          line["by"].str() == name_of(Author::kUser)};
  });
  for (const auto& [id, time] : undone) edits[id].erase(time);

  std::unordered_map<std::string, Time> settled;
  for (const auto& [id, own] : edits) {
    if (own.empty()) continue;
    if (const auto& [time, first] = *own.begin(); first.activates) settled[id] = time;
    if (const StatusEdit& last = own.rbegin()->second; last.is_by_user && !last.activates)
      settled[id] = Time::max();
  }
  return settled;
}

// Returns the latest change to each memory that needs review. Being said again does not count as a change.
std::unordered_map<std::string, Pending> recent_changes(const Store& store, const std::vector<Path>& logs) {
  std::unordered_map<std::string, Pending> changes;
  bool had_turns = false;
  const auto take = [&](json::Value line) {
    if (line["kind"].str() == "dream") had_turns = line["turns"].integer() > 0;
    const std::string_view action = line["action"].str();
    const auto time = parse_time(line["time"].str());
    if (line["kind"].str() != "change" || !time || action == "strengthened") return;
    // A dream without turns only applied edits. Of those, imports and assistants' notes still need review.
    if (!had_turns && (action != "added" || line["reason"].str().ends_with("by user"))) return;
    Pending change{std::string(line["memory"].str()), std::string(action), *time};
    Pending& latest = changes[change.id];
    if (change.time >= latest.time) latest = std::move(change);
  };
  for (const Path& log : logs) for_each_record(log, take);
  const auto mark_reviewed = [&](const std::string& id, std::optional<Time> time) {
    const auto change = changes.find(id);
    // Rebuilding cortex/, or a dream on another device, logs a memory as added again.
    if (change != changes.end() && (change->second.action == "added" || time >= change->second.time))
      changes.erase(change);
  };
  for_each_record(reviewed_file(store), [&](json::Value line) {
    mark_reviewed(std::string(line["memory"].str()), parse_time(line["time"].str()));
  });
  for (const auto& [id, time] : times_settled(store)) mark_reviewed(id, time);
  return changes;
}

}  // namespace

const std::vector<Pending>& ReviewList::update(const search::SearchContext& indexes,
                                               const Catalogue& catalogue, const std::string& profile) {
  const index::Table& table = indexes.memories.table();
  const std::vector<Path> logs = recent_logs(store_);
  const std::optional<Stamp> reviewed = stamp_of(reviewed_file(store_));
  std::string sources = fmt::format("{} {} {} {} {}", profile, format_date(indexes.today), table.epoch(),
                                    table.size(), table.hidden_in_order().size());
  for (const Path& log : logs) sources += to_hex(digest(stamp_of(log).value_or(Stamp())));
  if (sources == inputs_ && reviewed == reviewed_) return pending_;

  const search::Selection selection(table, search::Selection::Of::kMemories, {.profile = profile});
  std::vector<Pending> pending;
  for (auto& [id, change] : recent_changes(store_, logs)) {
    const std::vector<index::Doc> docs = table.find_visible(hash(id));
    if (docs.empty() || selection.is_empty() || !selection.allows(docs.front())) continue;
    change.doc = docs.front();
    change.said = table.time(change.doc);
    if (catalogue.status(change.doc) == (change.action == "archived" ? Status::kArchived : Status::kActive))
      pending.push_back(std::move(change));
  }
  inputs_ = std::move(sources);
  reviewed_ = reviewed;
  return pending_ = std::move(pending);
}

std::vector<memory::EditName> ReviewList::keep(const std::function<bool(const Pending&)>& is_kept) {
  std::vector<memory::EditName> kept;
  std::string lines;
  for (const Pending& change : pending_) {
    if (is_kept(change)) lines += reviewed_line(kept.emplace_back(change.id, change.time)) + '\n';
  }
  const Path file = reviewed_file(store_);
  if (lines.empty()) {
    // An earlier server may have been killed after writing these lines and before syncing them.
    if (auto written = File::open_if_exists(file)) written->sync();
    return kept;
  }
  const Lock lock = Lock::acquire(store_.lock_file("reviewed"));
  const bool was_current = stamp_of(file) == reviewed_;
  append_lines(file, lines);
  if (was_current) reviewed_ = stamp_of(file);
  std::erase_if(pending_, std::ref(is_kept));
  return kept;
}

void ReviewList::put_back(const std::vector<memory::EditName>& kept) {
  if (kept.empty()) return;
  std::set<std::string, std::less<>> removed;
  for (const memory::EditName& change : kept) removed.insert(reviewed_line(change));
  const Lock lock = Lock::acquire(store_.lock_file("reviewed"));
  const std::string before = read_file_if_exists(reviewed_file(store_)).value_or("");
  std::vector<std::string_view> lines = split(before, '\n');
  if (std::erase_if(lines, [&](std::string_view line) { return removed.contains(line); }) != 0)
    replace_file(reviewed_file(store_), join(lines, "\n"));
}

}  // namespace om::serve
