// Tells what may stay of stored text, given the tombstones.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/base/json/document.h"
#include "common/base/util/error.h"
#include "common/store/files/tombstones.h"

namespace om::memory {

// For one thread. `file` only names the text, and `day` is the time of a turn that has none.
class Censor {
 public:
  explicit Censor(const Tombstones& tombstones) : tombstones_(tombstones) {}

  // Of a line, or a file of one record: nothing if it stays as it is, and "" if it goes.
  std::optional<std::string> revise(std::string_view text, const Path& file, std::optional<Time> day = {});
  // Of a file of lines: nothing if it stays as it is.
  std::optional<std::string> revise_lines(std::string_view text, const Path& file,
                                          std::optional<Time> day = {});

  // Whether the text has a newer format, and so must stay. spared() then tells of it.
  bool spares(std::string_view text, const Path& file);
  std::vector<Problem> spared() const;

 private:
  std::optional<std::string> revise_record(json::Value object, std::optional<Time> day) const;
  bool is_covered_remnant(std::string_view text);

  const Tombstones& tombstones_;
  json::Document document_;
  std::set<Path> spared_;
};

}  // namespace om::memory
