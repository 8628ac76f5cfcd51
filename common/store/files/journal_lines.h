// Iterates over the journal files of all devices.
#pragma once

#include <string>

#include "common/base/os/line_reader.h"
#include "common/store/files/read_positions.h"
#include "common/store/files/record_files.h"

namespace om {

// Calls `visit` with the text of each line.
template <typename Visit>
void for_each_journal_line(const Store& store, const Visit& visit) {
  for (const std::string& name : journal_files(store)) {
    auto file = File::open_if_exists(store.journal() / name);
    if (!file) continue;
    LineReader lines(*file, kLongestStoredLine);
    while (const auto line = lines.next()) visit(line->text);
  }
}

}  // namespace om
