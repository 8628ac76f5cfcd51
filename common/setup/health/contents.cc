// Counts the store's records, the devices that wrote them, and the turns that om-dream has not processed.
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "common/base/os/files.h"
#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "common/memory/cortex/claim_index.h"
#include "common/search/query/filter.h"
#include "common/search/query/recall.h"
#include "common/setup/health/examination.h"
#include "common/store/config/check.h"
#include "common/store/files/record_files.h"

namespace om::health {
namespace {

using index::Doc;
using index::Facet;

// Returns the device in "2026-02-21/<device>.ndjson", or in a sync tool's conflict copy of that name.
std::string_view device_in(std::string_view name) {
  name.remove_prefix(name.rfind('/') + 1);
  return name.substr(0, name.find_first_of(". "));
}

std::string this_device(const Store& store) {
  const json::Document saved(read_file_if_exists(store.local() / "device.json").value_or(""));
  return std::string(saved.root()["id"].str());
}

std::vector<Doc> docs_with(const index::Table& table, Facet facet, std::string_view value) {
  return table.visible_with(index::facet_term(facet, value));
}

void note_write(Report& report, std::string_view device, Time time) {
  Time& last = report.devices[std::string(device)].last_write;
  last = std::max(last, std::min(time, report.time));
}

void count_turns(Examination& exam, const index::Table& table) {
  const std::string here = this_device(exam.store);
  for (const std::string& value : search::facet_values(table, Facet::kSource)) {
    const std::string name = value.empty() ? "unknown" : value;
    for (const Doc doc : docs_with(table, Facet::kSource, value)) {
      const index::Entry entry = table.entry(doc);
      Source& source = exam.report.sources[name];
      ++source.turns;
      source.last_success = std::max(source.last_success.value_or(entry.time), entry.time);
      Activity& activity = exam.activity[name];
      activity.days.insert(std::chrono::floor<std::chrono::days>(entry.time));
      if (device_in(entry.label) == here) activity.last_here = std::max(activity.last_here, entry.time);
      note_write(exam.report, device_in(entry.label), entry.time);
    }
  }
  exam.report.turns = table.size() - table.hidden_in_order().size();
}

// Reads the memory's file only if the memory is old enough to have faded.
bool has_faded(const search::SearchContext& indexes, Doc doc, Status stored, Category category = {}) {
  Memory unused{.category = category, .status = stored, .updated = indexes.memories.table().time(doc)};
  indexes.fading.apply(unused);
  if (unused.status == stored) return false;
  const auto memory = indexes.memory(doc);
  return !memory || memory->status != stored;
}

void count_memories(Report& report, const search::SearchContext& indexes) {
  const index::Table& table = indexes.memories.table();
  std::vector<bool> is_active(table.size());
  for (const Doc doc : docs_with(table, Facet::kStatus, name_of(Status::kActive))) is_active[doc] = true;
  for (const Status status : {Status::kSuperseded, Status::kArchived}) {
    report.memories_by_status[std::string(name_of(status))] =
        docs_with(table, Facet::kStatus, name_of(status)).size();
  }
  report.memories_by_status["suggested"] = 0;
  for (const Doc doc : docs_with(table, Facet::kStatus, name_of(Status::kSuggested)))
    ++report.memories_by_status[has_faded(indexes, doc, Status::kSuggested) ? "archived" : "suggested"];
  for (const std::string_view category : kCategoryNames) {
    for (const Doc doc : docs_with(table, Facet::kCategory, category)) {
      if (!is_active[doc]) continue;
      is_active[doc] = !has_faded(indexes, doc, Status::kActive, parse_category(category));
      ++(is_active[doc] ? report.memories_by_category[std::string(category)]
                        : report.memories_by_status["archived"]);
    }
  }
  report.memories_by_status["active"] = total(report.memories_by_category);
  for (const std::string& source : search::facet_values(table, Facet::kSource)) {
    for (const Doc doc : docs_with(table, Facet::kSource, source)) {
      if (is_active[doc]) ++report.sources[source.empty() ? "unknown" : source].memories;
    }
  }
}

// A synced file's modification time is when it arrived, so this uses the time in its last line.
void note_last_line(Report& report, const Path& file) {
  constexpr std::uint64_t kTail = 64 * kKiB;
  const auto opened = File::open_if_exists(file);
  if (!opened) return;
  const std::uint64_t size = opened->stamp().size;
  const std::string tail = opened->read_at(size - std::min(size, kTail), kTail);
  const json::Document line(split(trim(tail), '\n').back());
  for (const char* field : {"time", "updated"}) {
    if (const auto time = parse_time(line.root()[field].str()))
      note_write(report, device_in(file.native()), *time);
  }
}

void find_last_writes(Examination& exam) {
  std::vector<Path> files;
  for (const std::string& name : journal_files(exam.store)) files.push_back(exam.store.journal() / name);
  std::map<std::string, Path> last_dreams;
  for (const std::string& day : list_directory(exam.store.dreamlog())) {
    for (const std::string& name : list_directory(exam.store.dreamlog() / day)) {
      if (name.ends_with(".ndjson")) last_dreams[name] = exam.store.dreamlog() / day / name;
    }
  }
  for (const auto& [name, file] : last_dreams) files.push_back(file);
  for (const Path& file : files) note_last_line(exam.report, file);

  const std::string here = this_device(exam.store);
  for (const std::string& name : turn_files(exam.store)) files.push_back(exam.store.hippocampus() / name);
  for (const Path& file : files) {
    if (device_in(file.native()) != here) continue;
    note_write(exam.report, here, modified(stamp_of(file).value_or(Stamp{})));
    exam.report.devices[here].is_this = true;
  }
}

// Reports conflict copies of config.json. One with privacy settings that config.json lacks also stops
// storing; see config/privacy.h.
void find_conflicting_configs(Examination& exam) {
  for (const std::string& name : list_directory(exam.store.root())) {
    if (!name.starts_with("config.") || !contains(name, "conflict")) continue;
    exam.problem({"config",
                  fmt::format("two machines have changed the settings, and those in {} do not count", name),
                  setup::shell_line({"diff", exam.store.config(), exam.store.root() / name}),
                  "carry over what you need, and delete that file"});
  }
}

// Counts like du(1): by blocks, without following links.
std::uint64_t bytes_below(const Path& path) {
  namespace fs = std::filesystem;
  const auto bytes_of = [](const Path& file) {
    struct stat status {};
    return ::lstat(file.c_str(), &status) == 0 ? static_cast<std::uint64_t>(status.st_blocks) * 512 : 0;
  };
  std::uint64_t bytes = bytes_of(path);
  std::error_code gone;
  for (fs::recursive_directory_iterator entry(path, fs::directory_options::skip_permission_denied, gone), end;
       entry != end; entry.increment(gone)) {
    bytes += bytes_of(entry->path());
  }
  return bytes;
}

// Calls `work` with the open indexes, and reports any damage found while reading them.
template <typename Work>
void read_indexes(Examination& exam, const Work& work) {
  Diagnostics diagnostics("", [](std::string_view) {});
  diagnostics.observe([&](Severity, const Problem& problem) { exam.problem_in_file("store", problem); });
  const Config defaults{Path()};
  search::Recall(exam.store, wrong_values(exam.config).empty() ? exam.config : defaults, diagnostics)
      .read(work);
}

}  // namespace

void count_records(Examination& exam) {
  read_indexes(exam, [&](const search::SearchContext& indexes) {
    exam.report.sources.clear();  // This function is called again if the index is rebuilt.
    exam.report.memories_by_category.clear();
    count_turns(exam, indexes.turns.table());
    count_memories(exam.report, indexes);
  });
}

void measure_store(Examination& exam) {
  const Path& root = exam.store.root();
  if (!stamp_of(root)) return;
  for (const std::string& name : list_directory(root))
    exam.report.bytes_by_folder[name] = bytes_below(root / name);
  find_last_writes(exam);
  find_conflicting_configs(exam);

  constexpr std::uint64_t kLeastRoom = 20 * kMiB;
  if (::access(root.c_str(), W_OK) != 0) {
    exam.problem({"store", "the store cannot be written to", "chmod -R u+rwX " + setup::shell_line({root})});
  } else if (std::filesystem::space(root).available < kLeastRoom) {
    exam.problem(
        {"store", "the store's disk is full", "df -h " + setup::shell_line({root}), "free some space"});
  }
}

void examine_dream(Examination& exam) {
  Report& report = exam.report;
  report.dream = cli::read_outcome(exam.store, "om-dream");
  if (report.dream.is_failing()) {
    const Problem& error = report.dream.last_error->problem;
    exam.problem({"dream",
                  "the last dream failed: " + om::describe(Problem{error.file, error.line, error.cause}),
                  exam.advice("om-dream"), error.remedy});
  }

  const extract::Rulebook rules = extract::Rulebook::of(exam.store);
  Time waiting_since = report.time;
  read_indexes(exam, [&](const search::SearchContext& indexes) {
    const index::Table& table = indexes.turns.table();
    const memory::DreamCursor dreamt = memory::ClaimIndex(exam.store, nullptr, rules, false).cursor;
    report.undreamt = 0;
    for (Doc doc = dreamt.epoch == table.epoch() ? dreamt.docs : 0; doc < table.size(); ++doc) {
      if (table.is_hidden(doc) || report.undreamt++ > 0) continue;
      waiting_since = modified(stamp_of(exam.store.hippocampus() / table.entry(doc).label).value_or(Stamp{}));
    }
  });
  waiting_since = std::max(waiting_since, report.dream.last_success.value_or(Time()));
  if (report.time - waiting_since > kOverdue && !report.dream.is_failing()) {
    exam.problem({"dream",
                  fmt::format("{} waited {} for a dream", counted(report.undreamt, "turn has", "turns have"),
                              exam.ago(waiting_since)),
                  exam.advice("om-dream")});
  }
}

}  // namespace om::health
