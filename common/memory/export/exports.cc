#include "common/memory/export/exports.h"

#include <unistd.h>

#include "common/base/util/hash.h"
#include "common/memory/export/registry.h"

namespace om::memory {
namespace {

// An export in a place that this store never exported to belongs to another store, and may be the only copy
// of its data.
void refuse_to_replace_another(const Export& what, const Exported& exported) {
  for (const auto& [name, text] : files_of(what.format, exported)) {
    const Path path = what.place / name;
    if (!is_ours(path)) continue;
    if (const std::string there = read_file(path); there.empty() || there == text) continue;
    throw Error({.file = path.string(),
                 .cause = "this store has no record of writing this export, and will not replace it",
                 .remedy = what.format == Export::Format::kJson
                               ? "to import its memories, pipe it into om-score; then move it away, or name "
                                 "another --output-dir"
                               : "move it away, or name another --output-dir"});
  }
}

std::optional<ExportRegistry> registry_if_writable(const Store& store, Diagnostics& diagnostics) {
  try {
    return ExportRegistry(store);
  } catch (const SystemError& error) {
    if (!error.is_denial()) throw;
    diagnostics.warning({.file = store.root().string(),
                         .cause = "the store is read-only, so om-edit forget will not know of this export"});
    return std::nullopt;
  }
}

}  // namespace

std::string profile_file_name(const std::string& profile) {
  return is_memory_id(profile) ? profile : to_hex(hash(profile));
}

void write_export(const Store& store, const Config& config, Export what, Diagnostics& diagnostics,
                  const std::function<void(const Exported&)>& show) {
  // Throws if the exclusion settings are invalid. They would otherwise exclude every project from the export.
  if (what.format != Export::Format::kJson) const Exclusions validated(config);

  // Make the path canonical. A link to a block's file is kept, because its folder identifies the project.
  const Path given = std::filesystem::absolute(what.place);
  what.place = what.format == Export::Format::kBlock
                   ? std::filesystem::weakly_canonical(given.parent_path()) / given.filename()
                   : std::filesystem::weakly_canonical(given);
  if (what.format != Export::Format::kBlock && !what.place.has_filename())
    what.place = what.place.parent_path();

  search::Recall recall(store, config, diagnostics);
  Exported exported;
  if (what.is_printed && stamp_of(store.root()) && ::access(store.root().c_str(), W_OK) != 0) {
    exported = gather(what, recall);
    exported.new_memories = exported.memories;
    return show(exported);
  }
  std::vector<std::string> digests;
  {
    const std::optional<ExportRegistry> registry = registry_if_writable(store, diagnostics);
    exported = gather(what, recall);
    const bool is_new = !registry || !registry->has(what);
    if (is_new && !lies_within(what.place, std::filesystem::weakly_canonical(store.root())))
      refuse_to_replace_another(what, exported);
    // Register it before writing, so that a crash cannot leave an export that forgetting does not know of.
    if (registry) registry->add(what);
    try {
      exported.changed = write_exported(what, exported);
    } catch (const Error&) {
      if (registry && is_new && (what.format == Export::Format::kBlock || !still_exists(what)))
        registry->remove(what);
      throw;
    }
    const auto seen = registry ? registry->seen(what) : Digests();
    for (const Memory& memory : exported.memories) {
      if (!seen.contains(digests.emplace_back(export_digest(memory))))
        exported.new_memories.push_back(memory);
    }
    if (!registry) return show(exported);
  }
  show(exported);  // Called without the lock, because a pager may block it for hours.
  ExportRegistry(store).set_seen(what, digests);
}

}  // namespace om::memory
