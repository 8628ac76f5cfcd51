// Streaming decompression with a limit on the size of the output.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "common/base/util/limits.h"

namespace om {

enum class Compression : std::uint8_t {
  kGzip,  // Also accepts zlib; the header says which it is.
  kRawDeflate,
  kBrotli,
  kZstd,
};

// Concatenated streams, as made by `cat a.gz b.gz`, are read as one. Damaged input, or output beyond the
// limit, throws an Error without a file name; the object is unusable afterwards.
class Decompressor {
 public:
  static constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max();

  explicit Decompressor(Compression compression, std::uint64_t limit = kMaxRecordBytes);
  Decompressor(Decompressor&&) noexcept;
  Decompressor& operator=(Decompressor&&) noexcept;
  ~Decompressor();

  // Consumes bytes from the front of `input` and returns the number of bytes written to `output`, which must
  // not be empty. Zero means that `input` is used up and more is needed.
  std::size_t read(std::string_view& input, std::span<char> output);

  // Decompresses `input` and passes the result to `sink`, a few kilobytes at a time.
  void feed(std::string_view input, const std::function<void(std::string_view)>& sink);

  // Whether the input so far ends at the end of a stream. If this is false after the last input, the data is
  // truncated.
  bool complete() const { return complete_; }

  class Codec;

 private:
  std::unique_ptr<Codec> codec_;
  std::uint64_t limit_;
  std::uint64_t produced_ = 0;
  bool complete_ = false;
};

// Decompresses all of `input` at once. Also throws if it is truncated.
std::string decompress(Compression compression, std::string_view input,
                       std::uint64_t limit = kMaxRecordBytes);

}  // namespace om
