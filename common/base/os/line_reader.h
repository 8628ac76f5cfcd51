// Reads a file or a pipe line by line, in memory bounded by the longest line allowed.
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
  std::string_view text;     // Without its "\n"; a "\r" stays. Valid until the reader is used again.
  std::uint64_t number = 0;  // From 1, counted from where reading began.
  std::uint64_t offset = 0;  // Of its first byte, counted likewise.
  bool terminated = true;    // False for a last line without a newline, which may still be growing.
  bool too_long = false;     // Then `text` is empty.
};

class LineReader {
 public:
  // Reads `file`, which must outlive the reader, from its current position.
  explicit LineReader(File& file, std::size_t longest = kMaxRecordBytes) : file_(file), longest_(longest) {}
  // For a file that a user wrote. Offsets and sizes are then those of the decoded text.
  LineReader(File& file, TextDecoder decoder) : LineReader(file) { decoder_ = std::move(decoder); }

  // Waits for the next line; nothing at the end.
  std::optional<Line> next();

  // Whether next() would now return at once, after waiting at most `patience` for that.
  bool ready(std::chrono::milliseconds patience);

  // Bytes up to the end of the last line returned, its newline included.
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
  std::uint64_t dropped_ = 0;  // Bytes thrown away of a line that is too long.
  std::uint64_t consumed_ = 0;
  std::uint64_t lines_ = 0;
  bool at_end_ = false;
};

}  // namespace om
