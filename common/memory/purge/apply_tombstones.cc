#include "common/memory/purge/apply_tombstones.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <future>
#include <map>

#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/extract/claims/memory_id.h"
#include "common/memory/cortex/hand_edits.h"
#include "common/memory/purge/redact_store.h"
#include "common/memory/purge/sync_conflicts.h"
#include "common/memory/purge/tombstone_filter.h"
#include "common/search/index/turn_index.h"
#include "common/store/files/damage.h"
#include "common/store/files/drafts.h"
#include "common/store/files/forgotten_checkpoints.h"
#include "common/store/files/record_files.h"

namespace om::memory {
namespace {

Path applied_state_file(const Store& store) { return store.local() / "swept.json"; }

// Includes the format version, because a newer program can clean records that an older one had to skip.
std::string state_fingerprint(std::uint64_t tombstones) { return to_hex(tombstones + kFormatVersion - 1); }

void delete_folder(const Path& folder) {
  if (std::filesystem::remove_all(folder) != 0) sync_directory(folder.parent_path());
}

// Returns false if the index cannot be matched to the files.
bool erase_lost_turns(const WriteAccess& access, Diagnostics& diagnostics) {
  try {
    index::TurnIndex(access.store(), &access, index::RefreshMode::kAsSaved, diagnostics).erase_lost_lines();
    return true;
  } catch (const index::Unusable&) {
    return false;
  }
}

class TombstoneApplier {
 public:
  TombstoneApplier(const WriteAccess& access, const Tombstones& tombstones)
      : access_(access), store_(access.store()), tombstones_(tombstones), filter_(tombstones) {}

  Applied run(const LocalTombstone* own, Diagnostics& diagnostics) {
    const std::string saved = read_file_if_exists(applied_state_file(store_)).value_or("");
    const json::Document state(saved);
    const std::string fingerprint = state_fingerprint(tombstones_.fingerprint());
    const std::string_view done = state.root()["tombstones"].str();
    checks_everything_ = done != fingerprint;
    keeps_indexes_ = checks_everything_ && own != nullptr && own->after == tombstones_.fingerprint() &&
                     (own->before == 0 || done == state_fingerprint(own->before));
    if (keeps_indexes_) {
      for (const auto& [name, stamp] : own->untouched)
        clean_before_.emplace(name_of(store_.hippocampus() / name), to_hex(stamp));
    }
    if (!checks_everything_) {
      for (const auto [name, stamp] : state.root()["files"].members())
        clean_before_.emplace(name, stamp.str());
    }

    for (const std::string& day : list_directory(store_.hippocampus())) {
      const auto time = parse_time(day);
      each_changed_file(store_.hippocampus() / day, [&](const Path& file) { rewrite(file, time); });
    }
    each_changed_file(store_.journal(), [this](const Path& file) { rewrite(file, {}); });
    each_changed_file(store_.spool(), [this](const Path& file) { blank(file); });
    // Erasing takes longest, and the steps that run beside it change neither its index nor the record files.
    std::future<bool> erased;
    if (keeps_indexes_) {
      erased = std::async(std::launch::async | std::launch::deferred,
                          [&] { return erase_lost_turns(access_, diagnostics); });
    }
    for (const Path& folder : checked_folders_) remove_temporary_files(folder);
    if (checks_everything_) {
      mask_forgotten_checkpoints(access_, tombstones_);
      delete_derived();
    }
    const Applied applied{.has_updated_turn_index = keeps_indexes_ && erased.get()};
    if (keeps_indexes_ && !applied.has_updated_turn_index) delete_folder(store_.index());

    json::Writer out;
    out.begin_object().field("tombstones", fingerprint).key("files").begin_object();
    for (const auto& [name, stamp] : clean_) out.field(name, stamp);
    if (const std::string text = out.end_object().end_object().take(); text != saved)
      replace_file(applied_state_file(store_), text);
    for (const Problem& problem : filter_.spared()) diagnostics.warning(problem);
    return applied;
  }

 private:
  std::string name_of(const Path& file) const { return file.lexically_relative(store_.root()).string(); }

  // Checks every file whatever its name, because conflict copies and editors' backups hold records too.
  template <typename Clean>
  void each_changed_file(const Path& folder, Clean clean) {
    bool any = false;
    for (const std::string& entry : list_directory(folder)) {
      const Path file = folder / entry;
      const std::string name = name_of(file);
      // Take the stamp before reading, so that lines a sync adds meanwhile are checked next time.
      const auto stamp = stamp_of(file);
      if (!stamp) continue;
      const std::string& mark = clean_[name] = to_hex(digest(*stamp));
      if (clean_before_[name] == mark || !std::filesystem::is_regular_file(file)) continue;
      clean(file);
      any = true;
    }
    if (any || checks_everything_) checked_folders_.push_back(folder);
  }

  void remove_temporary_files(const Path& folder) {
    const auto stamp = stamp_of(folder);
    std::error_code missing;
    for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
      if (is_draft(entry.path().filename().native()) || is_covered_download(entry.path()))
        remove_file(entry.path());
    }
    if (stamp_of(folder) != stamp) sync_directory(folder);
  }

  // Syncthing keeps unfinished downloads for a day. They must be deleted and not rewritten: Syncthing
  // downloads a missing one again, but would use a rewritten one to replace the real file.
  bool is_covered_download(const Path& file) {
    return file.filename().native().starts_with(".syncthing.") &&
           filter_.revise_lines(read_file_if_exists(file).value_or(""), file);
  }

  void rewrite(const Path& path, std::optional<Time> day) {
    revise_file(access_, path, [&](std::string_view text) { return filter_.revise_lines(text, path, day); });
  }

  // om-capture may be running and holds offsets into its spool, so overwrite lines with spaces in place.
  void blank(const Path& path) {
    try {
      File file(path, O_RDWR);
      const std::string text = file.read_rest();
      bool changed = false;
      for (const std::string_view line : split(text, '\n')) {
        for (const std::string_view record : split_records(line)) {
          if (!filter_.revise(record, path)) continue;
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

  // Hiding a document leaves its words in the index's segments until the index is rebuilt or told to erase
  // them.
  void delete_derived() {
    delete_folder(keeps_indexes_ ? store_.index() / "vectors" : store_.index());
    for (const std::string& name : list_directory(store_.working_memory())) {
      if (name.ends_with(".md")) remove_file(store_.working_memory() / name);
    }
    remove_drafts(store_.working_memory());
    if (stamp_of(store_.working_memory())) sync_directory(store_.working_memory());
    clear_cortex_folder(store_.cortex());
  }

  // Users copy and move memory files, so check every folder and file name.
  void clear_cortex_folder(const Path& folder) {
    std::vector<std::string> to_delete;
    for (const auto& entry : entries_to_check(folder)) {
      const Path name = entry.path().lexically_relative(store_.cortex());
      std::error_code missing;
      if (is_draft(name.filename().native())) {
        remove_file(entry.path());
      } else if (entry.is_directory(missing)) {
        if (is_category(name) || (!entry.is_symlink() && name.filename() != ".git"))
          clear_cortex_folder(entry.path());
      } else if (entry.is_regular_file(missing) && filter_cortex_file(name)) {
        to_delete.push_back(name.string());
      }
    }
    remove_from_manifest(access_, to_delete);
    for (const std::string& name : to_delete) remove_file(store_.cortex() / name);
    // Sync even if nothing was deleted, because an earlier run may have been killed at this point.
    if (::access((folder / ".").c_str(), R_OK) == 0) sync_directory(folder);
  }

  // A tombstone that this device just wrote lists every memory it covers, so files with other ids need not be
  // read.
  std::vector<std::filesystem::directory_entry> entries_to_check(const Path& folder) const {
    const bool trusts_names = keeps_indexes_ && is_category(folder.lexically_relative(store_.cortex()));
    std::vector<std::filesystem::directory_entry> entries;
    std::error_code missing;
    for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
      if (!trusts_names || !is_of_another_memory(entry.path().filename().native()) ||
          entry.is_directory(missing))
        entries.push_back(entry);
    }
    return entries;
  }

  static bool is_category(const Path& name) { return std::ranges::count(kCategoryNames, name.native()) != 0; }

  // Returns whether the file must be deleted. A memory file that only loses a quote is left for the dream to
  // rewrite, because it may contain a hand edit. A copy of one is rewritten here.
  bool filter_cortex_file(const Path& name) {
    if (const auto file = as_memory_file(name)) return tombstones_.covers(file->memory);
    const Path path = store_.cortex() / name;
    const std::string text = read_file_if_exists(path).value_or("");
    if (filter_.spares(text, path)) return false;
    const std::string leaf = name.filename().string();
    const std::string_view id =
        std::string_view(leaf).substr(std::min(leaf.find_first_not_of(".#"), leaf.size()));
    if (tombstones_.forgot(id.substr(0, id.find_first_of(". ")))) return true;
    const auto revised = filter_.revise(text, path);
    if (revised && !revised->empty()) replace_file(std::filesystem::canonical(path), *revised + '\n');
    return revised && revised->empty();
  }

  bool is_of_another_memory(std::string_view file) const {
    const std::string_view id = file.substr(0, extract::kMemoryIdDigits);
    return file.substr(id.size()) == ".json" && parse_integer<std::uint64_t>(id, 16) &&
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
  TombstoneFilter filter_;
  bool checks_everything_ = false;
  bool keeps_indexes_ = false;
  // Maps each file's name to its stamp at the time that it was checked.
  std::map<std::string, std::string> clean_before_, clean_;
  std::vector<Path> checked_folders_;
};

}  // namespace

Applied apply_tombstones(const WriteAccess& access, const LocalTombstone* own, Diagnostics& diagnostics) {
  restrict_permissions(access);
  merge_conflict_copies(access);
  Tombstones tombstones(access.store());
  tombstones.correct_dates(access);
  redact_store(access, tombstones, [&store = access.store()] {
    // Delete the saved progress, so that every file is checked below, or by the next run if this one is
    // killed.
    for (const Path& note : {applied_state_file(store), purged_exports_file(store)}) {
      remove_file(note);
      if (stamp_of(note.parent_path())) sync_directory(note.parent_path());
    }
  });
  tombstones.refresh();  // Redaction may have added a tombstone.
  return tombstones.empty() ? Applied() : TombstoneApplier(access, tombstones).run(own, diagnostics);
}

bool has_unapplied_tombstones(const Store& store) {
  const Tombstones tombstones(store);
  const json::Document state(read_file_if_exists(applied_state_file(store)).value_or(""));
  return !tombstones.empty() &&
         state.root()["tombstones"].str() != state_fingerprint(tombstones.fingerprint());
}

}  // namespace om::memory
