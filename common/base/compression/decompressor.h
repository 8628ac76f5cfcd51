// Decompression of data that arrives in pieces of any size, with a cap on what comes out.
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
  kGzip,  // Or a zlib stream; the header tells which.
  kRawDeflate,
  kBrotli,
  kZstd,
};

// Streams that follow each other, as after `cat a.gz b.gz`, read as one. Damaged input, and output beyond
// the limit, throw Error with no place; the object is then of no further use.
class Decompressor {
 public:
  static constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max();

  explicit Decompressor(Compression compression, std::uint64_t limit = kMaxRecordBytes);
  Decompressor(Decompressor&&) noexcept;
  Decompressor& operator=(Decompressor&&) noexcept;
  ~Decompressor();

  // Takes bytes off the front of `input` and returns how many it put in `output`, which must not be empty.
  // Zero means that `input` is used up and more is needed.
  std::size_t read(std::string_view& input, std::span<char> output);

  // Hands `sink` all that `input` yields, a few kilobytes at a time.
  void feed(std::string_view input, const std::function<void(std::string_view)>& sink);

  // Whether the input so far ends where a stream does. If not, and no more comes, it was cut short.
  bool complete() const { return complete_; }

  class Codec;

 private:
  std::unique_ptr<Codec> codec_;
  std::uint64_t limit_;
  std::uint64_t produced_ = 0;
  bool complete_ = false;
};

// All of `input` at once. Also throws if it was cut short.
std::string decompress(Compression compression, std::string_view input,
                       std::uint64_t limit = kMaxRecordBytes);

}  // namespace om
