#include "common/memory/cortex/hand_edits.h"

#include <algorithm>
#include <set>

#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/memory/cortex/typed_project.h"
#include "common/store/redact/redact.h"

namespace om::memory {
namespace {

Path manifest_file(const Store& store) { return store.local() / "cortex.roll"; }

// The first line is a checksum of the rest, which has one file name on each line.
void write_manifest(const WriteAccess& access, const std::string& names) {
  replace_file(manifest_file(access.store()), to_hex(hash(names)) + '\n' + names);
}

// A damaged manifest is ignored, because a corrupted name would look like a deleted file.
std::optional<std::string> read_manifest(const Store& store) {
  auto manifest = read_file_if_exists(manifest_file(store));
  return manifest && is_valid_manifest(*manifest) ? std::move(manifest) : std::nullopt;
}

void find_edited_files(const Store& store, const index::MemoryIndex& memories, Time time,
                       Diagnostics& diagnostics, HandEdits& found) {
  const index::Table& table = memories.table();
  std::optional<Redactor> redactor;  // Built on first use, since edits are rare.
  for (const index::Doc doc : table.visible_with(facet_term(index::Facet::kFlag, index::kEditedFlag))) {
    auto file = read_memory_file(store, std::string(table.entry(doc).label));
    // The file has a secret in a field that users cannot edit, so it must be rewritten.
    if (file && !file->edit) found.unlisted_files.emplace_back(table.entry(doc).label);
    if (!file || !file->edit) continue;
    if (!redactor) redactor.emplace(Config(store.config()));
    Memory memory = file->memory;
    redactor->redact(memory);
    found.held_secrets |= memory != file->memory;
    Edit& edit = *file->edit;
    edit.time = time;
    if (edit.text) edit.text = memory.text;
    if (edit.project) {
      if (auto project = resolve_typed_project(memory.project, store, table)) {
        memory.project = std::move(project->root);
        memory.repo = std::move(project->repo);
      } else {
        diagnostics.warning(
            {.file = (store.cortex() / table.entry(doc).label).string(),
             .cause =
                 R"(its "project" does not match exactly one project, so no assistant is given the memory)",
             .remedy = "write the whole path of the project's folder"});
      }
      edit.project = memory.project;
    }
    // Rewording or pinning a suggestion also keeps it.
    if (memory.status == Status::kSuggested && !edit.status && (edit.text || edit.pinned == true))
      edit.status = memory.status = Status::kActive;
    found.revisions.push_back({std::move(edit), std::move(memory)});
  }
}

bool is_in_any_folder(const CortexListing& listing, std::string_view id) {
  return std::ranges::any_of(kCategoryNames, [&](std::string_view category) {
    return listing.contains(cortex_name(parse_category(category), id));
  });
}

}  // namespace

HandEdits find_hand_edits(const Store& store, const CortexListing& listing,
                          const index::MemoryIndex& memories, Time time, Diagnostics& diagnostics) {
  HandEdits found;
  find_edited_files(store, memories, time, diagnostics, found);

  const auto manifest = read_manifest(store);
  found.must_check_all = found.manifest_is_stale = !manifest;
  if (!manifest) return found;
  // The manifest and the listing are both sorted.
  auto file = listing.begin();
  for (const std::string_view name : split(*manifest, '\n')) {
    if (!name.ends_with(".json")) continue;
    for (; file != listing.end() && file->first < name; ++file) found.unlisted_files.push_back(file->first);
    if (file != listing.end() && file->first == name) {
      ++file;
      continue;
    }
    found.manifest_is_stale = true;
    const std::string id(id_in(name));
    if (!stamp_of((store.cortex() / name).parent_path())) {
      found.must_check_all = true;
    } else if (is_memory_id(id) && !is_in_any_folder(listing, id)) {
      found.revisions.push_back({{.memory = id, .time = time, .status = Status::kArchived}});
    }
  }
  for (; file != listing.end(); ++file) found.unlisted_files.push_back(file->first);
  found.manifest_is_stale |= !found.unlisted_files.empty();
  return found;
}

bool is_valid_manifest(std::string_view manifest) {
  const std::size_t newline = manifest.find('\n');
  return newline != std::string_view::npos &&
         manifest.substr(0, newline) == to_hex(hash(manifest.substr(newline + 1)));
}

void save_manifest(const WriteAccess& access, const CortexListing& listing) {
  std::string manifest;
  for (const auto& [name, stamp] : listing) manifest.append(name).append("\n");
  write_manifest(access, manifest);
}

void remove_from_manifest(const WriteAccess& access, const std::vector<std::string>& names) {
  const auto manifest = read_manifest(access.store());
  if (!manifest || names.empty()) return;
  const std::set<std::string_view> removed(names.begin(), names.end());
  std::string kept;
  for (const std::string_view name : split(*manifest, '\n')) {
    if (name.ends_with(".json") && !removed.contains(name)) kept.append(name).append("\n");
  }
  write_manifest(access, kept);
}

void delete_manifest(const WriteAccess& access) {
  remove_file(manifest_file(access.store()));
  sync_directory(access.store().local());
}

}  // namespace om::memory
