// A file format with a checksum for each block, which is verified when the block is first read. Damage is
// always detected, a search verifies only the blocks that it reads, and the index never needs fsync().
//
//   data | a 32-bit checksum for each block of it | the size of the data
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "common/search/index/bytes.h"

namespace om::index {

// Small, because a search reads a few bytes from many places.
constexpr std::size_t kBlockSize = 1024;

// Not thread-safe.
class CheckedReader {
 public:
  // `seed` must equal the writer's; callers derive it from the file name, to detect a misnamed file. `bytes`
  // must outlive the reader.
  CheckedReader(std::string_view bytes, std::uint64_t seed);

  std::uint64_t size() const { return data_.size(); }

  // Throws Unusable if the range is outside the data or damaged.
  std::string_view read(std::uint64_t offset, std::uint64_t size) const {
    if (offset > data_.size() || size > data_.size() - offset) throw_unusable();
    for (std::uint64_t block = offset / kBlockSize; block * kBlockSize < offset + size; ++block) {
      if (!checked_[block]) check(block);
    }
    return {data_.data() + offset, size};
  }

  template <Plain T>
  T read(std::uint64_t offset) const {
    std::string_view bytes = read(offset, sizeof(T));
    return take<T>(bytes);
  }

 private:
  void check(std::uint64_t block) const;

  std::string_view data_;
  std::string_view checksums_;
  std::uint64_t seed_;
  mutable std::vector<bool> checked_;
};

using ByteSink = std::function<void(std::string_view)>;

class CheckedWriter {
 public:
  CheckedWriter(ByteSink sink, std::uint64_t seed) : sink_(std::move(sink)), seed_(seed) {}

  std::uint64_t size() const { return sent_ + buffer_.size(); }
  void write(std::string_view bytes);
  void finish();

 private:
  void flush();

  ByteSink sink_;
  std::uint64_t seed_;
  std::uint64_t sent_ = 0;
  std::string buffer_;
  std::string checksums_;
};

}  // namespace om::index
