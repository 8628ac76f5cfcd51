#include "common/memory/cortex/hand_edits.h"

#include <algorithm>
#include <set>

#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/memory/cortex/typed_project.h"
#include "common/store/redact/redact.h"

namespace om::memory {
namespace {

Path roll_file(const Store& store) { return store.local() / "cortex.roll"; }

// The first line is a checksum of the rest, which has one file name on each line.
void write_roll(const WriteAccess& access, const std::string& names) {
  replace_file(roll_file(access.store()), to_hex(hash(names)) + '\n' + names);
}

// The first release wrote manifests without a checksum.
bool has_checksum(std::string_view roll) {
  return !roll.empty() && !roll.substr(0, roll.find('\n')).ends_with(".json");
}

// A damaged manifest is ignored, because a corrupted name would look like a deleted file.
std::optional<std::string> read_roll(const Store& store) {
  auto roll = read_file_if_exists(roll_file(store));
  return roll && is_whole_roll(*roll) ? std::move(roll) : std::nullopt;
}

void find_edited_files(const Store& store, const index::MemoryIndex& memories, Time time,
                       Diagnostics& diagnostics, HandEdits& found) {
  const index::Table& table = memories.table();
  std::optional<Redactor> redactor;  // Built on first use, since edits are rare.
  for (const index::Doc doc : table.visible_with(facet_term(index::Facet::kFlag, index::kEditedFlag))) {
    auto file = read_memory_file(store, std::string(table.entry(doc).label));
    // The file has a secret in a field that users cannot edit, so it must be rewritten.
    if (file && !file->edit) found.strangers.emplace_back(table.entry(doc).label);
    if (!file || !file->edit) continue;
    if (!redactor) redactor.emplace(Config(store.config()));
    Memory memory = file->memory;
    redactor->redact(memory);
    found.held_secrets |= memory != file->memory;
    Edit& edit = *file->edit;
    edit.time = time;
    if (edit.text) edit.text = memory.text;
    if (edit.project) {
      if (auto project = project_typed_as(memory.project, store, table)) {
        memory.project = std::move(project->root);
        memory.repo = std::move(project->repo);
      } else {
        diagnostics.warning({.file = (store.cortex() / table.entry(doc).label).string(),
                             .cause = R"(its "project" names no one project, so no assistant is given it)",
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

  const auto roll = read_roll(store);
  found.lost_track = found.roll_is_stale = !roll;
  if (!roll) return found;
  found.roll_is_stale = !has_checksum(*roll);
  // The manifest and the listing are both sorted.
  auto file = listing.begin();
  for (const std::string_view name : split(*roll, '\n')) {
    if (!name.ends_with(".json")) continue;
    for (; file != listing.end() && file->first < name; ++file) found.strangers.push_back(file->first);
    if (file != listing.end() && file->first == name) {
      ++file;
      continue;
    }
    found.roll_is_stale = true;
    const std::string id(id_in(name));
    if (!stamp_of((store.cortex() / name).parent_path())) {
      found.lost_track = true;
    } else if (is_memory_id(id) && !is_in_any_folder(listing, id)) {
      found.revisions.push_back({{.memory = id, .time = time, .status = Status::kArchived}});
    }
  }
  for (; file != listing.end(); ++file) found.strangers.push_back(file->first);
  found.roll_is_stale |= !found.strangers.empty();
  return found;
}

bool is_whole_roll(std::string_view roll) {
  const std::size_t newline = roll.find('\n');
  return !has_checksum(roll) || (newline != std::string_view::npos &&
                                 roll.substr(0, newline) == to_hex(hash(roll.substr(newline + 1))));
}

void save_roll(const WriteAccess& access, const CortexListing& listing) {
  std::string roll;
  for (const auto& [name, stamp] : listing) roll.append(name).append("\n");
  write_roll(access, roll);
}

void strike_from_roll(const WriteAccess& access, const std::vector<std::string>& names) {
  const auto roll = read_roll(access.store());
  if (!roll || names.empty()) return;
  const std::set<std::string_view> struck(names.begin(), names.end());
  std::string kept;
  for (const std::string_view name : split(*roll, '\n')) {
    if (name.ends_with(".json") && !struck.contains(name)) kept.append(name).append("\n");
  }
  write_roll(access, kept);
}

void drop_roll(const WriteAccess& access) {
  remove_file(roll_file(access.store()));
  sync_directory(access.store().local());
}

}  // namespace om::memory
