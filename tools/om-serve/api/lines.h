// Reads a file of JSON lines that another process may be appending to.
#pragma once

#include <functional>
#include <string_view>

#include "common/base/json/document.h"
#include "common/base/os/line_reader.h"
#include "common/base/util/strings.h"
#include "common/store/files/damage.h"

namespace om::serve {

// Visits the lines that hold `part`. A missing file has none, and a damaged line is an absent value.
inline void scan_lines(const Path& path, std::string_view part,
                       const std::function<void(json::Value)>& visit) {
  std::optional<File> file = File::open_if_exists(path);
  if (!file) return;
  LineReader lines(*file);
  json::Document document;
  while (const auto line = lines.next()) {
    if (!contains(line->text, part)) continue;
    for (const std::string_view record : split_records(line->text)) visit(document.parse(record));
  }
}

}  // namespace om::serve
