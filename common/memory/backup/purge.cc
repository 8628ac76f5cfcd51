#include "common/memory/backup/purge.h"

#include <algorithm>
#include <deque>
#include <set>
#include <unordered_set>

#include "common/base/os/draft.h"
#include "common/base/util/hash.h"
#include "common/base/util/parallel.h"
#include "common/base/util/strings.h"
#include "common/memory/backup/tar.h"
#include "common/memory/export/backups.h"
#include "common/memory/export/exports.h"
#include "common/memory/purge/redact_store.h"
#include "common/memory/purge/tombstone_filter.h"
#include "common/store/files/drafts.h"
#include "common/store/files/journal_lines.h"
#include "common/store/files/read_positions.h"
#include "common/store/records/record.h"

namespace om::memory {
namespace {

constexpr std::string_view kForgottenFile = "journal/forgotten.ndjson";

Path folders_file(const Store& store) { return store.local() / "exports/backup-folders"; }
Path purged_file(const Store& store) { return store.local() / "exports/purged-backups"; }

std::set<std::string> lines_of(const Path& file) {
  const std::string text = read_file_if_exists(file).value_or("");
  std::set<std::string> lines;
  for (const std::string_view line : split(text, '\n')) lines.emplace(line);
  lines.erase("");
  return lines;
}

std::set<Path> backup_folders(const Store& store, const Config& config) {
  std::set<Path> folders;
  const auto add = [&](const Path& folder) {
    std::error_code missing;
    if (Path real = std::filesystem::canonical(folder, missing); !missing) folders.insert(std::move(real));
  };
  add(backup_directory(store, config));
  for (const std::string& line : lines_of(folders_file(store))) add(store.root() / line);
  add(store.exports() / "backups");
  return folders;
}

// Returns the tombstones, and the memories that were moved into the journal when their turns were deleted.
std::string forgotten_lines(const Store& store) {
  std::string lines;
  json::Document document;
  for_each_journal_line(store, [&](std::string_view line) {
    const json::Value record = document.parse(line);
    const json::Value said = record["evidence"][0];
    if (record["kind"].str() == "tombstone" || (said && !said["turn"] && !said["quote"]))
      lines.append(line).append("\n");
  });
  return lines;
}

// Not thread-safe.
class Purger {
 public:
  Purger(const Store& store, const Tombstones& tombstones)
      : store_(store), filter_(tombstones), redaction_(required_redaction(store, tombstones)) {}

  void purge(const Path& backup) {
    if (!needs_purge(backup)) return;
    Draft draft(backup);
    draft.keep_mode();
    TarWriter out(draft.file());
    std::string top;
    TarReader in(backup);
    while (auto entry = in.next()) {
      top = entry->name.substr(0, entry->name.find('/') + 1);
      const std::string_view name = inner_name(*entry);
      auto revised = revise(*entry);
      // A changed file in cortex/ would look edited by hand. It is left out, and om-dream writes it again.
      if (name == kForgottenFile || is_derived(*entry) || (revised && name.starts_with("cortex/"))) continue;
      if (revised) entry->text = std::move(*revised);
      out.add(*entry);
    }
    out.add({top + std::string(kForgottenFile), draft.file().stamp().modified, forgotten_lines(store_)});
    out.finish();
    draft.commit();
  }

 private:
  static std::string_view inner_name(const TarEntry& entry) {
    return std::string_view(entry.name).substr(entry.name.find('/') + 1);
  }

  static bool holds_records(std::string_view name) {
    return name.starts_with("hippocampus/") || name.starts_with("journal/") || name.starts_with("cortex/");
  }

  static bool is_derived(const TarEntry& entry) {
    return !holds_records(inner_name(entry)) && starts_as_export(entry.text);
  }

  bool needs_purge(const Path& backup) {
    TarReader in(backup);
    while (const auto entry = in.next()) {
      if (revise(*entry)) return true;
    }
    return false;
  }

  // Returns the new text, or nothing if the entry needs no change.
  std::optional<std::string> revise(const TarEntry& entry) {
    const std::string_view name = inner_name(entry);
    // Most files are identical in all backups, so the clean ones are remembered by hash.
    const std::uint64_t key = hash(entry.text, hash(name));
    if (!holds_records(name) || entry.text.empty() || clean_.contains(key)) return std::nullopt;
    const Path file = store_.root() / name;
    auto revised =
        name.starts_with("cortex/")
            ? filter_.revise(entry.text, file)
            : filter_.revise_lines(entry.text, file, parse_time(file.parent_path().filename().string()));
    const std::string_view text = revised ? *revised : entry.text;
    if (auto redacted = redaction_.has_tombstone ? redaction_.revise(file, text) : std::nullopt)
      return redacted;
    if (!revised) clean_.insert(key);
    return revised;
  }

  const Store& store_;
  TombstoneFilter filter_;
  Redaction redaction_;
  std::unordered_set<std::uint64_t> clean_;
};

}  // namespace

void note_backup_folder(const Store& store, const Path& folder) {
  // A folder inside the store is saved as a relative path, so that a copy of the store uses its own.
  const Path real = std::filesystem::canonical(folder);
  const Path inside = real.lexically_relative(std::filesystem::canonical(store.root()));
  std::set<std::string> folders = lines_of(folders_file(store));
  if (folders.insert((*inside.begin() == ".." ? real : inside).string()).second)
    replace_file(folders_file(store), join(folders, "\n"));
}

bool purge_backups(const Store& store, const Config& config, Diagnostics& diagnostics) {
  if (Tombstones(store).empty()) return true;
  const Lock lock = Lock::acquire(store.lock_file("backup"));
  const Tombstones tombstones(store);
  const std::uint64_t task = tombstones.fingerprint() + required_redaction(store, tombstones).fingerprint;
  const auto mark_of = [task](const Path& backup) {
    return to_hex(task + digest(stamp_of(backup).value_or(Stamp{})));
  };

  const std::set<std::string> purged_before = lines_of(purged_file(store));
  std::set<std::string> purged;
  std::vector<Path> due;
  for (const Path& folder : backup_folders(store, config)) {
    remove_drafts(folder, kBackupPrefix);
    for (const Backup& backup : list_backups(folder)) {
      const std::string mark = mark_of(backup.file);
      purged_before.contains(mark) ? void(purged.insert(mark)) : due.push_back(backup.file);
    }
  }
  if (due.empty()) return true;

  std::deque<Purger> purgers;
  while (purgers.size() < threads_for(due.size(), 1)) purgers.emplace_back(store, tombstones);
  std::vector<std::string> marks(due.size());
  in_parallel(due.size(), purgers.size(), [&](std::size_t thread, std::size_t at) {
    const auto with_warning = [](Problem problem) {
      problem.cause += "; this backup may still hold what was forgotten";
      return problem;
    };
    try {
      purgers[thread].purge(due[at]);
    } catch (const SystemError& error) {
      return diagnostics.error(with_warning(error.problem()));  // The next om-dream retries.
    } catch (const Error& error) {
      Problem problem = with_warning(error.problem());
      problem.remedy = "delete it, unless you need what can be saved of it";
      diagnostics.warning(problem);
    }
    marks[at] = mark_of(due[at]);
  });
  purged.insert(marks.begin(), marks.end());
  replace_file(purged_file(store), join(purged, "\n"));
  return std::ranges::none_of(marks, &std::string::empty);
}

}  // namespace om::memory
