// The index of cortex/. Each file is a document.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/search/index/refresh_mode.h"
#include "common/search/index/table.h"
#include "common/store/files/cortex.h"
#include "common/store/files/tombstones.h"

namespace om::index {

// Values of Facet::kFlag, for a file that was edited by hand and for a pinned memory.
constexpr std::string_view kEditedFlag = "edited";
constexpr std::string_view kPinnedFlag = "pinned";

// Not thread-safe. Any call may throw Unusable.
class MemoryIndex {
 public:
  // Unless `mode` is kAsSaved, the caller must call catch_up() next. With `access`, updates are saved to
  // disk; without it, they stay in memory.
  MemoryIndex(const Store& store, const WriteAccess* access, RefreshMode mode)
      : MemoryIndex(store, access, mode, Tombstones(store)) {}
  // The same, for a caller that has already read the store's tombstones.
  MemoryIndex(const Store& store, const WriteAccess* access, RefreshMode mode, Tombstones tombstones);

  const Table& table() const { return table_; }

  // To the second. The table's own time is when the memory was last updated.
  Time created(Doc doc) const { return Time(std::chrono::seconds(table_.entry(doc).place.check)); }

  // Reads the memory from its file and removes any forgotten evidence. Returns nothing if the file is missing
  // or broken, or the memory is forgotten. In mode kAsSaved, a file that differs from the indexed one throws
  // Unusable instead, so that the search runs again on the new text.
  std::optional<Memory> load(Doc doc) const;
  std::optional<Memory> find(std::string_view id) const;
  // Returns the memories that this one has directly superseded.
  std::vector<Memory> superseded_by(std::string_view id) const;
  // Returns the memories, of any status, that reveal `fact`.
  // `signature_of` gives the signature by which each memory is compared.
  std::vector<Memory> revealing(const FactSignature& fact,
                                FactSignature (*signature_of)(const Memory&) = FactSignature::of) const;

  struct Overlap {
    std::vector<std::uint64_t> shared;
    std::size_t terms = 0;  // The total number of terms in the memory's FactSignature.
  };
  // Returns the memories whose signatures contain any of `terms`.
  std::map<Doc, Overlap> overlapping(const std::vector<std::uint64_t>& terms) const;

  // Replaces the tombstones. A reader that keeps the index open calls this before each search.
  void set_tombstones(const Tombstones& tombstones) { tombstones_ = tombstones; }

  struct Skipped {
    std::string name;
    // Set if the file is broken, but not if it is empty or another program's.
    std::optional<Problem> problem;
  };

  // Updates the index to match `listing` and commits it. Returns the files that contain no memory.
  std::vector<Skipped> catch_up(const CortexListing& listing);
  // Adds a file that the caller has just written, so that it need not be read again. catch_up() commits it.
  void add(const std::string& name, const MemoryFile& file);
  // Erases the words of changed and deleted files from the index, and commits it.
  void erase_hidden();

 private:
  Store store_;
  Tombstones tombstones_;
  Table table_;
  bool is_as_saved_ = false;
};

}  // namespace om::index
