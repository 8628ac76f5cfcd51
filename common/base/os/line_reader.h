// Reads a file or a pipe line by line. Memory use is bounded by the maximum line length.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "common/base/os/file.h"
#include "common/base/os/text_file.h"
#include "common/base/util/limits.h"

namespace om {

struct Line {
  std::string_view text;     // Excludes "\n" but not "\r". Valid until the reader is used again.
  std::uint64_t number = 0;  // Starts at 1 where reading began.
  std::uint64_t offset = 0;  // In bytes from where reading began.
  bool terminated = true;    // False for a last line without a newline, which may still be growing.
  bool too_long = false;     // If true, `text` is empty.
};

class LineReader {
 public:
  // Reads `file`, which must outlive the reader, from its current position.
  explicit LineReader(File& file, std::size_t longest = kMaxRecordBytes) : file_(file), longest_(longest) {}
  // For a file that a user wrote. Offsets and sizes are then those of the decoded text.
  LineReader(File& file, TextDecoder decoder) : LineReader(file) { decoder_ = std::move(decoder); }

  // Waits for the next line. Returns nullopt at the end of the file.
  std::optional<Line> next();

  // Waits at most `timeout` for a line or the end of the file. Returns whether next() would now return at
  // once.
  bool ready(std::chrono::milliseconds timeout);

  // The number of bytes up to and including the newline of the last line returned.
  std::uint64_t consumed() const { return consumed_; }

 private:
  bool has_line();
  void fill();

  File& file_;
  std::size_t longest_;
  std::optional<TextDecoder> decoder_;
  std::string buffer_;
  std::size_t begin_ = 0;     // buffer_[begin_, end_) is unread,
  std::size_t searched_ = 0;  // and buffer_[begin_, searched_) has no newline.
  std::size_t end_ = 0;
  std::uint64_t dropped_ = 0;  // Bytes discarded so far from a line that is too long.
  std::uint64_t consumed_ = 0;
  std::uint64_t lines_ = 0;
  bool at_end_ = false;
};

}  // namespace om
