#include "common/consolidate/hand_edits.h"

#include <algorithm>

#include "common/base/strings.h"

namespace om {
namespace {

Path roll_file(const Store& store) { return store.local() / "cortex.roll"; }

void journal_edited_files(const Store& store, const index::MemoryIndex& memories, Time time,
                          std::string& lines) {
  const index::Table& table = memories.table();
  for (const index::Doc doc : table.visible_with(facet_term(index::Facet::kFlag, index::kEditedFlag))) {
    auto file = read_memory_file(store, std::string(table.entry(doc).label));
    if (!file || !file->edit) continue;
    Edit& edit = *file->edit;
    edit.time = time;
    // What the user wrote or pinned must last even if tomorrow's rules no longer find it, so it goes in
    // whole.
    if (edit.text || edit.pinned.value_or(false)) {
      Memory& whole = file->memory;
      if (edit.text) whole.by = Author::kUser;
      if (edit.text) whole.entities.clear();
      whole.updated = time;
      lines += to_json(whole) + '\n';
    }
    lines += to_json(edit) + '\n';
  }
}

bool is_in_any_folder(const CortexListing& listing, std::string_view id) {
  return std::ranges::any_of(kCategoryNames, [&](std::string_view category) {
    return listing.contains(cortex_name(parse_category(category), id));
  });
}

}  // namespace

HandEdits find_hand_edits(const Store& store, const CortexListing& listing,
                          const index::MemoryIndex& memories, Time time) {
  HandEdits found;
  journal_edited_files(store, memories, time, found.journal_lines);

  const auto roll = read_file_if_exists(roll_file(store));
  found.lost_track = found.roll_is_stale = !roll;
  if (!roll) return found;
  // Both are sorted.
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
      found.journal_lines += to_json(Edit{.memory = id, .time = time, .status = Status::kArchived}) + '\n';
    }
  }
  for (; file != listing.end(); ++file) found.strangers.push_back(file->first);
  found.roll_is_stale |= !found.strangers.empty();
  return found;
}

void save_roll(const WriteAccess& access, const CortexListing& listing) {
  std::string roll;
  for (const auto& [name, stamp] : listing) roll.append(name).append("\n");
  replace_file(roll_file(access.store()), roll);
}

void drop_roll(const WriteAccess& access) {
  remove_file(roll_file(access.store()));
  sync_directory(access.store().local());
}

}  // namespace om
