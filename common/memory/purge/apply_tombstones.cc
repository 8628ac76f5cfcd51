#include "common/memory/purge/apply_tombstones.h"

#include <fcntl.h>

#include <algorithm>
#include <map>

#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/extract/claims/fact.h"
#include "common/memory/cortex/hand_edits.h"
#include "common/memory/purge/censor.h"
#include "common/memory/purge/redact_store.h"
#include "common/memory/purge/sync_conflicts.h"
#include "common/store/files/damage.h"
#include "common/store/files/drafts.h"
#include "common/store/files/record_files.h"

namespace om::memory {
namespace {

Path swept_file(const Store& store) { return store.local() / "swept.json"; }

// A version that reads more formats than the one that swept last must sweep again.
std::string task_of(std::uint64_t tombstones) { return to_hex(tombstones + kFormatVersion - 1); }

class Sweep {
 public:
  Sweep(const WriteAccess& access, const Tombstones& tombstones)
      : access_(access), store_(access.store()), tombstones_(tombstones), censor_(tombstones) {}

  std::vector<Problem> run(const LocalTombstone* own) {
    const std::string saved = read_file_if_exists(swept_file(store_)).value_or("");
    const json::Document state(saved);
    const std::string fingerprint = task_of(tombstones_.fingerprint());
    const std::string_view done = state.root()["tombstones"].str();
    thorough_ = done != fingerprint;
    keeps_indexes_ = thorough_ && own != nullptr && own->after == tombstones_.fingerprint() &&
                     (own->before == 0 || done == task_of(own->before));
    if (keeps_indexes_) {
      for (const auto& [name, stamp] : own->untouched)
        clean_before_.emplace(name_of(store_.hippocampus() / name), to_hex(stamp));
    }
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
  std::string name_of(const Path& file) const { return file.lexically_relative(store_.root()).string(); }

  // Every file counts, whatever its name: a torn line, a conflict copy, an editor's backup.
  template <typename Clean>
  void each_changed_file(const Path& folder, Clean clean) {
    bool any = false;
    for (const std::string& entry : list_directory(folder)) {
      const Path file = folder / entry;
      const std::string name = name_of(file);
      // Taken before the file is read, so that what a sync adds meanwhile is looked at next time.
      const auto stamp = stamp_of(file);
      if (!stamp) continue;
      const std::string& mark = clean_[name] = to_hex(digest(*stamp));
      if (clean_before_[name] == mark || !std::filesystem::is_regular_file(file)) continue;
      clean(file);
      any = true;
    }
    if (!any && !thorough_) return;
    const auto stamp = stamp_of(folder);
    remove_drafts(folder);
    remove_tainted_downloads(folder);
    if (stamp_of(folder) != stamp) sync_directory(folder);
  }

  // Syncthing keeps an unfinished download for a day. It fetches one anew that is gone, but would put one
  // that was rewritten in place of the whole file.
  void remove_tainted_downloads(const Path& folder) {
    std::error_code missing;
    for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
      const Path& file = entry.path();
      if (file.filename().native().starts_with(".syncthing.") &&
          censor_.revise_lines(read_file_if_exists(file).value_or(""), file)) {
        remove_file(file);
      }
    }
  }

  void rewrite(const Path& path, std::optional<Time> day) {
    revise_file(access_, path, [&](std::string_view text) { return censor_.revise_lines(text, path, day); });
  }

  // om-capture may be running, and keeps offsets into its spool. So a line becomes blanks where it stands.
  void blank(const Path& path) {
    try {
      File file(path, O_RDWR);
      const std::string text = file.read_rest();
      bool changed = false;
      for (const std::string_view line : split(text, '\n')) {
        for (const std::string_view record : split_records(line)) {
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

  // A table only hides documents, so their words stay in its segments until it is built anew or told to erase
  // them.
  void delete_derived() {
    const Path doomed = keeps_indexes_ ? store_.index() / "vectors" : store_.index();
    if (std::filesystem::remove_all(doomed) != 0) sync_directory(doomed.parent_path());
    for (const std::string& name : list_directory(store_.working_memory())) {
      if (name.ends_with(".md")) remove_file(store_.working_memory() / name);
    }
    remove_drafts(store_.working_memory());
    if (stamp_of(store_.working_memory())) sync_directory(store_.working_memory());
    clear_cortex_folder(store_.cortex());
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
    if (!entries.empty()) sync_directory(folder);
  }

  static bool is_category(const Path& name) { return std::ranges::count(kCategoryNames, name.native()) != 0; }

  // Returns whether the file must go. A memory that only loses a quote keeps its file, which may hold an
  // edit, for the dream to rewrite; a copy of it loses the quote here.
  bool censor_cortex_file(const Path& name) {
    if (keeps_indexes_ && is_of_another_memory(name)) return false;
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

  // This device's own tombstone names each memory that it covers, so the other files need not be read.
  bool is_of_another_memory(const Path& name) const {
    const std::string id = name.stem().string();
    return is_category(name.parent_path()) && name.extension() == ".json" &&
           id.size() == extract::kMemoryIdDigits && parse_integer<std::uint64_t>(id, 16) &&
           !tombstones_.forgot(id);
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
  bool keeps_indexes_ = false;
  // From a file's name to the stamp that it had when it was looked at.
  std::map<std::string, std::string> clean_before_, clean_;
};

}  // namespace

std::vector<Problem> sweep(const WriteAccess& access, const LocalTombstone* own) {
  close_to_others(access);
  merge_conflict_copies(access);
  Tombstones(access.store()).correct_dates(access);
  scrub(access, [&store = access.store()] {
    // So the sweep below is a thorough one, and so is the next if this one is killed.
    for (const Path& note : {swept_file(store), purged_exports_file(store)}) {
      remove_file(note);
      if (stamp_of(note.parent_path())) sync_directory(note.parent_path());
    }
  });
  const Tombstones tombstones(access.store());
  return tombstones.empty() ? std::vector<Problem>() : Sweep(access, tombstones).run(own);
}

bool is_sweep_due(const Store& store) {
  const Tombstones tombstones(store);
  const json::Document state(read_file_if_exists(swept_file(store)).value_or(""));
  return !tombstones.empty() && state.root()["tombstones"].str() != task_of(tombstones.fingerprint());
}

}  // namespace om::memory
