// Reads files of JSON lines that another process may be appending to. A damaged line gives an absent value.
#pragma once

#include <functional>
#include <string_view>

#include "common/base/json/document.h"
#include "common/base/os/line_reader.h"
#include "common/base/util/strings.h"
#include "common/store/files/damage.h"
#include "common/store/files/journal_lines.h"

namespace om::serve {

using RecordVisitor = std::function<void(json::Value)>;

// Visits each record of a file. A missing file has none.
inline void for_each_record(const Path& path, const RecordVisitor& visit) {
  std::optional<File> file = File::open_if_exists(path);
  if (!file) return;
  LineReader lines(*file);
  json::Document document;
  while (const auto line = lines.next()) {
    for (const std::string_view record : split_records(line->text)) visit(document.parse(record));
  }
}

// Visits the records on those lines of the journal that contain `part`.
inline void search_journal(const Store& store, std::string_view part, const RecordVisitor& visit) {
  json::Document document;
  for_each_journal_line(store, [&](std::string_view line) {
    if (!contains(line, part)) return;
    for (const std::string_view record : split_records(line)) visit(document.parse(record));
  });
}

}  // namespace om::serve
