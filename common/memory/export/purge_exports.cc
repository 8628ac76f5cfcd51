#include "common/memory/export/purge_exports.h"

#include <algorithm>
#include <set>

#include "common/base/text/words.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/memory/export/registry.h"
#include "common/store/files/drafts.h"
#include "common/store/files/tombstones.h"

namespace om::memory {
namespace {

// While the exclusion settings are invalid, every project counts as excluded.
bool has_invalid_exclusions(const Store& store) {
  try {
    const Exclusions validated{Config(store.config())};
    return false;
  } catch (const Error&) {
    return true;
  }
}

// Needed even if nothing was changed: an earlier run may have been killed between a change and its sync.
void sync_export(const Export& what) {
  if (!stamp_of(what.place)) return;
  if (what.format != Export::Format::kBlock) return sync_directory(what.place);
  File::open_to_read(what.place).sync();
  sync_directory(std::filesystem::canonical(what.place).parent_path());
}

void write_again(const Export& what, const ExportRegistry& registry, search::Recall& recall) {
  const Digests seen = registry.seen(what);
  std::vector<std::string> digests;
  const Exported exported = gather(what, recall, has_invalid_exclusions(recall.store()) ? seen : Digests());
  write_exported(what, exported);
  sync_export(what);
  for (const Memory& memory : exported.memories) {
    if (std::string digest = export_digest(memory); seen.contains(digest))
      digests.push_back(std::move(digest));
  }
  registry.set_seen(what, digests);
}

// Unregistered exports remain after local/ was lost, or after a backup was restored.
void delete_unknown_exports(const Path& top, const std::set<std::pair<Path, Export::Format>>& registered) {
  if (!stamp_of(top)) return;
  std::vector<Path> folders{std::filesystem::canonical(top)};
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folders.front())) {
    if (entry.is_directory() && !entry.is_symlink()) folders.push_back(entry.path());
  }
  for (const Path& folder : folders) {
    for (const Export::Format format :
         {Export::Format::kMarkdown, Export::Format::kJson, Export::Format::kInstructions}) {
      if (!registered.contains({folder, format})) write_files(folder, files_of(format, {}));
    }
    sync_directory(folder);
  }
}

}  // namespace

bool purge_exports(const Store& store, const Config& config, Diagnostics& diagnostics) {
  const Tombstones tombstones(store);
  const Path done = purged_exports_file(store);
  const std::string fingerprint = to_hex(tombstones.fingerprint());
  if (tombstones.empty() || read_file_if_exists(done) == fingerprint) return true;

  const ExportRegistry registry(store);
  search::Recall recall(store, config, diagnostics);
  std::set<std::pair<Path, Export::Format>> places;
  bool failed = false;
  for (const Export& what : registry.all()) {
    places.emplace(what.place, what.format);
    try {
      if (still_exists(what)) {
        write_again(what, registry, recall);
        continue;
      }
      // Keep it registered, since its disk may only be unmounted. Delete drafts left by an interrupted
      // export.
      registry.set_seen(what, {});
      if (what.format == Export::Format::kBlock) {
        remove_drafts(what.place.parent_path(), what.place.filename().string());
      } else {
        write_files(what.place, files_of(what.format, {}));
        sync_export(what);
      }
    } catch (const Error& error) {
      Problem problem = error.problem();
      problem.cause += "; this export may still hold what was forgotten";
      diagnostics.error(problem);
      failed = true;
    }
  }
  delete_unknown_exports(store.exports(), places);
  if (!failed) replace_file(done, fingerprint);
  return !failed;
}

void purge_blocks(const Store& store, const Config& config, std::span<const Change> changes,
                  Diagnostics& diagnostics) {
  const auto hides = [](const Change& change) { return change.memory.status != Status::kActive; };
  if (std::ranges::none_of(changes, hides) || !stamp_of(ExportRegistry::folder_in(store))) return;
  const ExportRegistry registry(store);
  search::Recall recall(store, config, diagnostics);
  for (const Export& what : registry.all()) {
    try {
      if (what.format != Export::Format::kBlock || !still_exists(what)) continue;
      const std::string text = flatten(read_file(what.place));
      const auto is_there = [&](const Change& change) {
        return hides(change) && contains(text, flatten(extract::statement_of(change.memory)));
      };
      if (std::ranges::any_of(changes, is_there)) write_again(what, registry, recall);
    } catch (const Error& error) {
      Problem problem = error.problem();
      problem.cause += "; this export may still hold what was archived";
      diagnostics.error(problem);
    }
  }
}

}  // namespace om::memory
