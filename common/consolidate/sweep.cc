#include "common/consolidate/sweep.h"

#include <fcntl.h>

#include <algorithm>
#include <map>
#include <set>

#include "common/base/hash.h"
#include "common/base/strings.h"
#include "common/consolidate/arrivals.h"
#include "common/consolidate/fact.h"
#include "common/consolidate/hand_edits.h"
#include "common/consolidate/scrub.h"
#include "common/records/record.h"
#include "common/records/verdict.h"
#include "common/store/damage.h"
#include "common/store/drafts.h"
#include "common/store/truth.h"

namespace om {
namespace {

Path swept_file(const Store& store) { return store.local() / "swept.json"; }

// A version that reads more formats than the one that swept last must sweep again.
std::string task_of(const Tombstones& tombstones) {
  return to_hex(tombstones.fingerprint() + kFormatVersion - 1);
}

// Tells what may stay of a line, or of a file of one record.
class Censor {
 public:
  explicit Censor(const Tombstones& tombstones) : tombstones_(tombstones) {}

  // Nothing if it stays as it is, and "" if it goes. `day` is the time of a turn that has none.
  std::optional<std::string> revise(std::string_view text, const Path& file, std::optional<Time> day = {}) {
    try {
      return revise_record(parse_or_throw(document_, text), day);
    } catch (const Error&) {
      return !spares(text, file) && is_covered_remnant(text) ? std::optional<std::string>("") : std::nullopt;
    }
  }

  bool spares(std::string_view text, const Path& file) {
    if (!has_newer_format(text)) return false;
    spared_.insert(file);
    return true;
  }

  std::vector<Problem> spared() const {
    std::vector<Problem> problems;
    for (const Path& file : spared_)
      problems.emplace_back(newer_format_in(file)).cause += "; it may still hold what was forgotten";
    return problems;
  }

 private:
  std::optional<std::string> revise_record(json::Value object, std::optional<Time> day) const {
    const std::string_view kind = kind_of(object);
    if (kind == "turn") {
      Turn turn = read_turn(object);
      if (turn.id.empty()) turn.id = derive_id(turn);
      if (!turn.time) turn.time = day;
      if (tombstones_.covers(turn)) return "";
    } else if (kind == "memory") {
      Memory memory = read_memory(object);
      if (memory.profile.empty()) memory.profile = kDefaultProfile;
      if (!is_memory_id(memory.id)) memory.id = memory_id(memory);
      return covered_or_stripped(memory);
    } else if (kind == "edit") {
      Edit edit = read_edit(object);
      return covered_or_stripped(edit);
    } else if (kind == "verdict" && tombstones_.covers(read_verdict(object).about)) {
      return "";
    }
    return std::nullopt;
  }

  template <typename Record>
  std::optional<std::string> covered_or_stripped(Record& record) const {
    if (tombstones_.covers(record)) return "";
    return tombstones_.strip(record) ? std::optional(to_json(record)) : std::nullopt;
  }

  // A line that was torn or damaged still tells whose it is, since we write the ids before any text.
  bool is_covered_remnant(std::string_view text) {
    const std::size_t end =
        std::min({text.find(R"(,"user":)"), text.find(R"(,"text":)"), text.find(R"(,"ruling":)")});
    if (end == std::string_view::npos) return false;
    const json::Value head = document_.parse(std::string(text.substr(0, end)) + '}');
    const std::string_view kind = head["kind"].str("turn");
    if (kind == "verdict")
      return tombstones_.covers(Evidence{std::string(head["turn"].str()), std::string(head["source"].str())});
    if (kind != "turn") return tombstones_.forgot(head[kind == "edit" ? "memory" : "id"].str()).has_value();
    return tombstones_.covers(Turn{.id = std::string(head["id"].str()),
                                   .source = std::string(head["source"].str()),
                                   .conversation = std::string(head["conversation"].str()),
                                   .time = parse_time(head["time"].str())});
  }

  const Tombstones& tombstones_;
  json::Document document_;
  std::set<Path> spared_;
};

class Sweep {
 public:
  Sweep(const WriteAccess& access, const Tombstones& tombstones)
      : access_(access), store_(access.store()), tombstones_(tombstones), censor_(tombstones) {}

  std::vector<Problem> run() {
    const std::string saved = read_file_if_exists(swept_file(store_)).value_or("");
    const json::Document state(saved);
    const std::string fingerprint = task_of(tombstones_);
    thorough_ = state.root()["tombstones"].str() != fingerprint;
    if (!thorough_) {
      for (const auto [name, stamp] : state.root()["files"].members())
        clean_before_.emplace(name, stamp.str());
    }

    for (const std::string& day : list_directory(store_.hippocampus())) {
      const auto time = parse_time(day);
      each_changed_file(store_.hippocampus() / day, [&](const Path& file) { rewrite(file, time); });
    }
    each_changed_file(store_.journal(), [this](const Path& file) { rewrite(file, {}); });
    each_changed_file(store_.spool(), [this](const Path& file) { blank(file); });
    if (thorough_) delete_derived();

    json::Writer out;
    out.begin_object().field("tombstones", fingerprint).key("files").begin_object();
    for (const auto& [name, stamp] : clean_) out.field(name, stamp);
    if (const std::string text = out.end_object().end_object().take(); text != saved)
      replace_file(swept_file(store_), text);
    return censor_.spared();
  }

 private:
  // Every file counts, whatever its name: a torn line, a conflict copy, an editor's backup.
  template <typename Clean>
  void each_changed_file(const Path& folder, Clean clean) {
    bool any = false;
    for (const std::string& entry : list_directory(folder)) {
      const Path file = folder / entry;
      const std::string name = file.lexically_relative(store_.root()).string();
      // Taken before the file is read, so that what a sync adds meanwhile is looked at next time.
      const auto stamp = stamp_of(file);
      if (!stamp) continue;
      const std::string& mark = clean_[name] = to_hex(digest(*stamp));
      if (clean_before_[name] == mark || !std::filesystem::is_regular_file(file)) continue;
      clean(file);
      any = true;
    }
    if (!any && !thorough_) return;
    remove_drafts(folder);
    remove_tainted_downloads(folder);
  }

  // Syncthing keeps an unfinished download for a day. It fetches one anew that is gone, but would put one
  // that was rewritten in place of the whole file.
  void remove_tainted_downloads(const Path& folder) {
    std::error_code missing;
    for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
      const Path& file = entry.path();
      if (file.filename().native().starts_with(".syncthing.") &&
          censored(read_file_if_exists(file).value_or(""), file, {})) {
        remove_file(file);
      }
    }
  }

  void rewrite(const Path& path, std::optional<Time> day) {
    revise_file(access_, path, [&](std::string_view text) { return censored(text, path, day); });
  }

  std::optional<std::string> censored(std::string_view text, const Path& path, std::optional<Time> day) {
    std::string kept;
    bool changed = false;
    for (std::string_view rest = text; !rest.empty();) {
      const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
      rest.remove_prefix(line.size());
      for (const std::string_view record : records_on(line)) {
        const auto revised = censor_.revise(record, path, day);
        changed |= revised.has_value();
        if (revised && revised->empty()) continue;
        kept.append(revised ? *revised : record);
        if (line.ends_with('\n') ? !kept.ends_with('\n') : revised.has_value()) kept += '\n';
      }
    }
    return changed ? std::optional(std::move(kept)) : std::nullopt;
  }

  // om-capture may be running, and keeps offsets into its spool. So a line becomes blanks where it stands.
  void blank(const Path& path) {
    try {
      File file(path, O_RDWR);
      const std::string text = file.read_rest();
      bool changed = false;
      for (const std::string_view line : split(text, '\n')) {
        for (const std::string_view record : records_on(line)) {
          if (!censor_.revise(record, path)) continue;
          file.seek(static_cast<std::uint64_t>(record.data() - text.data()));
          file.write(std::string(record.size(), ' '));
          changed = true;
        }
      }
      if (changed) file.sync();
    } catch (const SystemError& error) {
      if (error.code() != ENOENT) throw;
    }
  }

  // A table only hides documents, so their words stay in its segments until it is built anew.
  void delete_derived() {
    std::filesystem::remove_all(store_.index());
    for (const std::string& name : list_directory(store_.working_memory())) {
      if (name.ends_with(".md")) remove_file(store_.working_memory() / name);
    }
    remove_drafts(store_.working_memory());
    clear_cortex_folder(store_.cortex());
    const File folder(store_.root(), O_RDONLY | O_DIRECTORY);
    if (sync_file_system(folder.descriptor()) != 0) throw SystemError(store_.root(), "write to the disk");
  }

  // People copy and move these files, so every folder and every name counts.
  void clear_cortex_folder(const Path& folder) {
    remove_drafts(folder);
    std::error_code missing;
    const std::vector<std::filesystem::directory_entry> entries(
        std::filesystem::directory_iterator(folder, missing), {});
    std::vector<std::string> doomed;
    for (const auto& entry : entries) {
      const Path name = entry.path().lexically_relative(store_.cortex());
      if (entry.is_directory(missing)) {
        if (is_category(name) || (!entry.is_symlink() && name.filename() != ".git"))
          clear_cortex_folder(entry.path());
      } else if (entry.is_regular_file(missing) && censor_cortex_file(name)) {
        doomed.push_back(name.string());
      }
    }
    strike_from_roll(access_, doomed);
    for (const std::string& name : doomed) remove_file(store_.cortex() / name);
  }

  static bool is_category(const Path& name) { return std::ranges::count(kCategoryNames, name.native()) != 0; }

  // Returns whether the file must go. A memory that only loses a quote keeps its file, which may hold an
  // edit, for the dream to rewrite; a copy of it loses the quote here.
  bool censor_cortex_file(const Path& name) {
    if (const auto file = as_memory_file(name)) return tombstones_.covers(file->memory);
    const Path path = store_.cortex() / name;
    const std::string text = read_file_if_exists(path).value_or("");
    if (censor_.spares(text, path)) return false;
    const std::string leaf = name.filename().string();
    const std::string_view id =
        std::string_view(leaf).substr(std::min(leaf.find_first_not_of(".#"), leaf.size()));
    if (tombstones_.forgot(id.substr(0, id.find_first_of(". ")))) return true;
    const auto revised = censor_.revise(text, path);
    if (revised && !revised->empty()) replace_file(std::filesystem::canonical(path), *revised + '\n');
    return revised && revised->empty();
  }

  std::optional<MemoryFile> as_memory_file(const Path& name) const {
    if (!is_category(name.parent_path()) || name.extension() != ".json") return std::nullopt;
    try {
      return read_memory_file(store_, name.string());
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  const WriteAccess& access_;
  const Store& store_;
  const Tombstones& tombstones_;
  Censor censor_;
  bool thorough_ = false;
  // From a file's name to the stamp that it had when it was looked at.
  std::map<std::string, std::string> clean_before_, clean_;
};

}  // namespace

std::vector<Problem> sweep(const WriteAccess& access) {
  close_to_others(access);
  merge_conflict_copies(access);
  scrub(access, [&store = access.store()] {
    // So the sweep below is a thorough one, and so is the next if this one is killed.
    for (const Path& note : {swept_file(store), purge_note(store)}) {
      remove_file(note);
      if (stamp_of(note.parent_path())) sync_directory(note.parent_path());
    }
  });
  const Tombstones tombstones(access.store());
  return tombstones.empty() ? std::vector<Problem>() : Sweep(access, tombstones).run();
}

bool is_sweep_due(const Store& store) {
  const Tombstones tombstones(store);
  const json::Document state(read_file_if_exists(swept_file(store)).value_or(""));
  return !tombstones.empty() && state.root()["tombstones"].str() != task_of(tombstones);
}

}  // namespace om
