// Removes from stored text the records and quotes that tombstones cover.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/base/json/document.h"
#include "common/base/util/error.h"
#include "common/store/files/tombstones.h"

namespace om::memory {

// Not thread-safe. `file` is used only in warnings, and `day` is the time assumed for a turn without one.
class TombstoneFilter {
 public:
  explicit TombstoneFilter(const Tombstones& tombstones) : tombstones_(tombstones) {}

  // Filters one record. Returns nothing if it is unchanged, "" if it must be deleted, or else its new text.
  std::optional<std::string> revise(std::string_view text, const Path& file, std::optional<Time> day = {});
  // Filters a file with one record on each line. Returns nothing if it is unchanged.
  std::optional<std::string> revise_lines(std::string_view text, const Path& file,
                                          std::optional<Time> day = {});

  // Whether the text is in a newer format and must be left alone. If so, spared() will report the file.
  bool spares(std::string_view text, const Path& file);
  std::vector<Problem> spared() const;

 private:
  std::optional<std::string> revise_record(json::Value object, std::optional<Time> day) const;
  bool is_covered_fragment(std::string_view text);

  const Tombstones& tombstones_;
  json::Document document_;
  std::set<Path> spared_;
};

}  // namespace om::memory
