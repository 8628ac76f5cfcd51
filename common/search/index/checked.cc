#include "common/search/index/checked.h"

#include <algorithm>

#include "common/base/util/hash.h"
#include "common/base/util/limits.h"

namespace om::index {
namespace {

std::uint32_t checksum(std::string_view block, std::uint64_t number, std::uint64_t seed) {
  return static_cast<std::uint32_t>(hash(bytes_of(hash(block)), seed + number));
}

}  // namespace

CheckedReader::CheckedReader(std::string_view bytes, std::uint64_t seed) : seed_(seed) {
  if (bytes.size() < sizeof(std::uint64_t)) throw Unusable();
  std::string_view trailer = bytes.substr(bytes.size() - sizeof(std::uint64_t));
  bytes.remove_suffix(trailer.size());
  data_ = take_bytes(bytes, take<std::uint64_t>(trailer));
  checksums_ = bytes;
  checked_.resize((data_.size() + kBlockSize - 1) / kBlockSize);
  if (checksums_.size() != checked_.size() * sizeof(std::uint32_t)) throw Unusable();
}

void CheckedReader::check(std::uint64_t block) const {
  std::string_view stored = checksums_.substr(block * sizeof(std::uint32_t));
  if (take<std::uint32_t>(stored) != checksum(data_.substr(block * kBlockSize, kBlockSize), block, seed_)) {
    throw Unusable();
  }
  checked_[block] = true;
}

void CheckedWriter::write(std::string_view bytes) {
  // Linux may cache a file in chunks as large as the writes, and maps a whole chunk to read one byte of it.
  // Small writes keep those chunks small.
  constexpr std::size_t kChunkSize = 128 * kKiB;
  while (!bytes.empty()) {
    buffer_ += take_bytes(bytes, std::min(bytes.size(), kChunkSize - buffer_.size()));
    if (buffer_.size() == kChunkSize) flush();
  }
}

void CheckedWriter::finish() {
  flush();
  sink_(checksums_.append(bytes_of(sent_)));
}

void CheckedWriter::flush() {
  const std::string_view bytes = buffer_;
  for (std::size_t at = 0; at < bytes.size(); at += kBlockSize) {
    checksums_ += bytes_of(checksum(bytes.substr(at, kBlockSize), (sent_ + at) / kBlockSize, seed_));
  }
  sink_(bytes);
  sent_ += bytes.size();
  buffer_.clear();
}

}  // namespace om::index
