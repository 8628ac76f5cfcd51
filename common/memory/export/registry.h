// The list of exports, in local/exports/. For each one, "<key>.json" describes it and "<key>.seen" has the
// digests of its memories.
#pragma once

#include <string>
#include <vector>

#include "common/memory/export/export_files.h"

namespace om::memory {

// Holds the export lock while it exists.
class ExportRegistry {
 public:
  explicit ExportRegistry(const Store& store);

  static Path folder_in(const Store& store) { return store.local() / "exports"; }

  bool has(const Export& what) const;
  void add(const Export& what) const;
  void remove(const Export& what) const;
  std::vector<Export> all() const;

  // The digests of the memories that the export had when it was last shown.
  Digests seen(const Export& what) const;
  void set_seen(const Export& what, const std::vector<std::string>& digests) const;

 private:
  std::string portable(const Path& place) const;
  Path file(const Export& what, std::string_view extension) const;

  Lock lock_;
  Path root_;
  Path folder_;
};

// Whether `place` is `root` or inside it. Both must be canonical.
bool lies_within(const Path& place, const Path& root);

}  // namespace om::memory
