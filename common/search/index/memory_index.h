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

// The value of Facet::kFlag on a file that was edited by hand, and on a memory that is pinned.
constexpr std::string_view kEditedFlag = "edited";
constexpr std::string_view kPinnedFlag = "pinned";

// For one thread. Any call may throw Unusable.
class MemoryIndex {
 public:
  // Unless it is taken as saved, catch_up() must follow. With `access`, what that reads is saved. Without, it
  // stays in memory and nothing is written.
  MemoryIndex(const Store& store, const WriteAccess* access, RefreshMode effort);

  const Table& table() const { return table_; }

  // What the file says now, less what is forgotten; nothing if it is gone or broken. An index that was taken
  // as saved throws Unusable instead when the file has changed, so that the search runs again on the new
  // text.
  std::optional<Memory> load(Doc doc) const;
  std::optional<Memory> find(std::string_view id) const;
  // The memories that give that fact away, of any status.
  std::vector<Memory> telling(const FactSignature& fact) const;

  struct Overlap {
    std::vector<std::uint64_t> shared;
    std::size_t terms = 0;  // In all.
  };
  // The memories whose gists have any of these terms.
  std::map<Doc, Overlap> overlapping(const std::vector<std::uint64_t>& terms) const;

  // Call this after a pause, in which a tombstone may have been written.
  void refresh() { tombstones_.refresh(); }

  struct Skipped {
    std::string name;
    std::optional<Problem> problem;  // If it is broken, rather than empty or not ours.
  };

  // Makes the index true of `listing` and commits it. Returns the files that hold no memory.
  std::vector<Skipped> catch_up(const CortexListing& listing);
  // Adds a file that the caller has just written, which saves reading it; catch_up() commits.
  void add(const std::string& name, const MemoryFile& file);
  // Takes the words of files that have changed or gone out of the index, and commits it.
  void erase_hidden();

 private:
  Store store_;
  Tombstones tombstones_;
  Table table_;
  bool trusted_ = false;
};

}  // namespace om::index
