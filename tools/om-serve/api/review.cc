// What recent dreams have changed, less what the user has looked at since. local/reviewed.ndjson says when
// they kept which memory; like the dreamlog, it holds no text.
#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "common/base/hash.h"
#include "common/os/files.h"
#include "common/store/append.h"
#include "tools/om-serve/api/lines.h"
#include "tools/om-serve/api/operations.h"

namespace om::serve {
namespace {

constexpr std::chrono::days kRecent{30};

struct Pending {
  std::string id;
  std::string action;
  Time time;
  Time said;
  index::Doc doc = 0;
};

Path reviewed_file(const Store& store) { return store.local() / "reviewed.ndjson"; }

// The latest change to each memory that is worth a look. To be said once more is none.
std::unordered_map<std::string, Pending> recent_changes(const Store& store) {
  std::unordered_map<std::string, Pending> changes;
  bool dreamt = false;
  const auto take = [&](json::Value line) {
    if (line["kind"].str() == "dream") dreamt = line["turns"].integer() > 0;
    const std::string_view action = line["action"].str();
    const auto time = parse_time(line["time"].str());
    if (line["kind"].str() != "change" || !time || action == "strengthened") return;
    // Without turns it was someone's edit. An import and an assistant's note deserve a look all the same.
    if (!dreamt && (action != "added" || line["reason"].str().ends_with("by user"))) return;
    Pending change{std::string(line["memory"].str()), std::string(action), *time};
    Pending& latest = changes[change.id];
    if (change.time >= latest.time) latest = std::move(change);
  };
  const std::string first_day = format_date(now() - kRecent);
  for (const std::string& day : list_directory(store.dreamlog())) {
    if (day < first_day || !parse_time(day)) continue;
    for (const std::string& name : list_directory(store.dreamlog() / day)) {
      if (name.ends_with(".ndjson")) scan_lines(store.dreamlog() / day / name, "", take);
    }
  }
  scan_lines(reviewed_file(store), "", [&](json::Value line) {
    const auto change = changes.find(std::string(line["memory"].str()));
    // A rebuild of cortex/, or another device's dream, adds a memory anew.
    if (change != changes.end() &&
        (change->second.action == "added" || parse_time(line["time"].str()) >= change->second.time))
      changes.erase(change);
  });
  return changes;
}

// Newest first. A superseded memory is shown with its successor, not by itself.
std::vector<Pending> pending_changes(Desk& desk, const Call& call, const Shelves& shelves,
                                     const Catalogue& catalogue) {
  const index::Table& table = shelves.memories.table();
  const Selection selection(table, Selection::Of::kMemories, desk.filter(call));
  if (selection.is_empty()) return {};
  std::vector<Pending> pending;
  for (auto& [id, change] : recent_changes(desk.store())) {
    const std::vector<index::Doc> docs = table.find_visible(hash(id));
    if (docs.empty() || !selection.allows(docs.front())) continue;
    change.doc = docs.front();
    change.said = table.time(change.doc);
    if (catalogue.status(change.doc) == (change.action == "archived" ? Status::kArchived : Status::kActive))
      pending.push_back(std::move(change));
  }
  std::ranges::sort(pending, [](const Pending& a, const Pending& b) {
    return std::tie(a.time, a.said, a.doc) > std::tie(b.time, b.said, b.doc);
  });
  return pending;
}

}  // namespace

Response list_changes(Desk& desk, const Call& call) {
  const Slice slice(call);
  return desk.browse([&](const Shelves& shelves, Catalogue& catalogue) {
    const std::vector<Pending> pending = pending_changes(desk, call, shelves, catalogue);
    json::Writer out;
    out.begin_object().field("total", pending.size()).key("changes").begin_array();
    for (std::size_t at = slice.begin; at < std::min(slice.end, pending.size()); ++at) {
      const Pending& change = pending[at];
      const auto memory = shelves.memory(change.doc);
      if (!memory) continue;
      out.begin_object().field("action", change.action).field("time", format_time(change.time));
      write_records(out.key("memory").raw(to_json(*memory)), "replaces",
                    catalogue.replaced_by(shelves, change.id));
      out.end_object();
    }
    slice.write_next(out.end_array(), pending.size());
    return reply_with(out);
  });
}

Response keep_changes(Desk& desk, const Call& call) {
  std::set<std::string_view> named;
  for (const json::Value id : call.body()["memories"].items()) named.insert(id.str());
  const std::string_view until = call.body()["until"].str();
  const std::optional<Time> last = parse_time(until);
  if (!until.empty() && !last) throw Refusal(400, "\"until\" must be an RFC 3339 time");

  std::vector<Pending> kept = desk.browse([&](const Shelves& shelves, const Catalogue& catalogue) {
    return pending_changes(desk, call, shelves, catalogue);
  });
  std::erase_if(kept,
                [&](const Pending& change) { return !named.contains(change.id) && change.time > last; });
  std::string lines;
  json::Writer out;
  for (const Pending& change : kept) {
    out.begin_object().field("memory", change.id).field("time", format_time(change.time)).end_object();
    lines += out.take() + '\n';
  }
  if (!lines.empty()) {
    const Lock lock = Lock::acquire(desk.store().lock_file("reviewed"));
    append_lines(reviewed_file(desk.store()), lines);
  }
  return reply_with(out.begin_object().field("kept", kept.size()));
}

}  // namespace om::serve
