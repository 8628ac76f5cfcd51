// Reads records from a file or a pipe, reporting and skipping the bad ones.
//
// The format is one JSON object on each line. It also accepts what hand-saved files contain: a byte order
// mark, CRLF, blank lines, and an object or an array of objects that spans several lines.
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

// Opens a path, or stdin for "-". If that fails, reports the error and returns nothing.
std::optional<File> open_input(const std::string& name, Diagnostics& diagnostics);

class RecordReader {
 public:
  // `file` must outlive the reader.
  RecordReader(File& file, Diagnostics& diagnostics)
      : file_(file), lines_(file, TextDecoder()), diagnostics_(diagnostics) {}

  // Waits for the next valid record. Returns nothing at the end of the input.
  std::optional<NumberedRecord> next();

  // Waits up to `timeout` for input. Returns whether next() would now return without blocking.
  bool ready(std::chrono::milliseconds timeout);

  std::uint64_t bytes_read() const { return lines_.consumed(); }

 private:
  void read_line();
  void take_line(const Line& line);
  void take_text(std::string_view text, std::uint64_t line);
  void take_multiline();
  void skip(Problem problem, std::uint64_t line);

  File& file_;
  LineReader lines_;
  Diagnostics& diagnostics_;
  json::Document document_;
  std::deque<NumberedRecord> records_;
  std::string multiline_;  // The lines read so far of a value that spans several lines.
  std::uint64_t multiline_start_ = 0;
  std::int64_t depth_ = 0;  // The number of brackets that are open in `multiline_`.
  bool warned_of_encoding_ = false;
  bool at_end_ = false;
};

}  // namespace om
