// CortexWriter: writing the memory files, the manifest and the indexes.
#include "common/memory/cortex/cortex_writer.h"
#include "common/store/files/drafts.h"

namespace om::memory {
namespace {

// With more files than this, syncing the whole file system once is faster than syncing each file.
constexpr std::size_t kMostSingleSyncs = 32;

}  // namespace

void CortexWriter::write_files() {
  if (hand_edits_.must_check_all) delete_manifest(*access_);
  // This marker exists while memory files may be written but not yet synced. Such a file must not enter the
  // manifest, because losing it in a power cut would look like a deletion by the user.
  const Path unsynced = store_.local() / "cortex.unsynced";
  const bool was_interrupted = stamp_of(unsynced).has_value();
  if (unwritten_.empty() && !was_interrupted) return;
  const File marker(unsynced, O_WRONLY | O_CREAT);

  const Durability durability =
      unwritten_.size() > kMostSingleSyncs ? Durability::kCache : Durability::kSynced;
  for (Memory& memory : unwritten_) {
    const std::string name = cortex_name(memory.category, memory.id);
    const auto listed = listing_.find(name);
    if (listed != listing_.end() &&
        listed->second != digest(stamp_of(store_.cortex() / name).value_or(Stamp{}))) {
      claims_.postponed.insert(memory.id);  // Edited since it was read.
      continue;
    }
    const std::uint64_t stamp = write_memory_file(*access_, memory, durability);
    hand_edits_.manifest_is_stale |= listing_.insert_or_assign(name, stamp).second;
    memories_.add(name, {.memory = std::move(memory), .stamp = stamp});
  }
  if (was_interrupted) {
    for (const std::string_view category : kCategoryNames) remove_drafts(store_.cortex() / category);
  }
  if ((was_interrupted || durability == Durability::kCache) && stamp_of(store_.cortex())) {
    const File folder(store_.cortex(), O_RDONLY | O_DIRECTORY);
    if (sync_file_system(folder.descriptor()) != 0) throw SystemError(store_.cortex(), "write to the disk");
  }
  remove_file(unsynced);
}

void CortexWriter::save_progress() {
  // Update the manifest before deleting files, or they would appear to have been deleted by hand.
  for (const std::string& name : obsolete_files_) listing_.erase(name);
  if (hand_edits_.manifest_is_stale || !obsolete_files_.empty()) save_manifest(*access_, listing_);
  for (const std::string& name : obsolete_files_) remove_file(store_.cortex() / name);
  if (!unwritten_.empty() || !obsolete_files_.empty()) memories_.catch_up(listing_);
  // The index only hides old entries, so it may still hold a secret from a hand edit, or forgotten quotes
  // from files that were just rewritten. Rebuild it, or erase the hidden entries.
  const bool follows_tombstone =
      extracted_ != nullptr && extracted_->from == DreamCursor{} && !claims_.tombstones().empty();
  if (hand_edits_.held_secrets || follows_tombstone) {
    index::MemoryIndex(store_, access_, index::RefreshMode::kRebuild).catch_up(listing_);
  } else if (extracted_ != nullptr && extracted_->forgetting != nullptr) {
    memories_.erase_hidden();
  }
  claims_.tombstones().refresh();
  claims_.tombstones().cache(*access_);
  claims_.commit();
}

}  // namespace om::memory
