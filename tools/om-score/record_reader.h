// Reads records from a file or a pipe, reporting and skipping the bad ones.
//
// The format is one object a line. What people save by hand is read too: a byte order mark, CRLF, blank
// lines, and an object or an array of objects spread over several lines.
#pragma once

#include <chrono>
#include <deque>
#include <optional>
#include <string>

#include "common/base/os/line_reader.h"
#include "common/base/util/diagnostics.h"
#include "common/store/records/record.h"

namespace om {

struct NumberedRecord {
  Record record;
  std::uint64_t line = 0;
};

// `name` is a path, or "-" for stdin. Reports what cannot be read, and gives nothing.
std::optional<File> open_input(const std::string& name, Diagnostics& diagnostics);

class RecordReader {
 public:
  // `file` must outlive the reader.
  RecordReader(File& file, Diagnostics& diagnostics)
      : file_(file), lines_(file, TextDecoder()), diagnostics_(diagnostics) {}

  // Waits for the next good record; nothing at the end.
  std::optional<NumberedRecord> next();

  // Whether next() would now return at once, after waiting at most `patience` for that.
  bool ready(std::chrono::milliseconds patience);

  std::uint64_t bytes_read() const { return lines_.consumed(); }

 private:
  void read_line();
  void take_line(const Line& line);
  void take_text(std::string_view text, std::uint64_t line);
  void take_spread();
  void skip(Problem problem, std::uint64_t line);

  File& file_;
  LineReader lines_;
  Diagnostics& diagnostics_;
  json::Document document_;
  std::deque<NumberedRecord> records_;
  std::string spread_;  // The lines so far of a value that takes several.
  std::uint64_t spread_line_ = 0;
  std::int64_t depth_ = 0;  // Of the brackets that those leave open.
  bool warned_of_encoding_ = false;
  bool at_end_ = false;
};

}  // namespace om
