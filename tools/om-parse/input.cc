#include "tools/om-parse/input.h"

#include <algorithm>
#include <cstring>

#include "common/base/util/error.h"
#include "common/base/util/limits.h"
#include "tools/om-parse/stop.h"

namespace om::parse {
namespace {

// The first read is small, because most files in a folder are rejected after their first bytes. Later reads
// are large enough to make system calls cheap, and small enough to stay in the processor's cache.
constexpr std::size_t kFirstRead = 16 * kKiB;
constexpr std::size_t kUsualRead = 128 * kKiB;
constexpr std::size_t kMostHeld = 3 * kMaxRecordBytes;

}  // namespace

Stream stream_of(std::string_view bytes) {
  return [bytes](std::span<char> into) mutable {
    const std::size_t count = bytes.copy(into.data(), into.size());
    bytes.remove_prefix(count);
    return count;
  };
}

bool Input::extend() {
  if (at_end_) return false;
  throw_if_stopped();
  make_room();
  const std::size_t count = stream_({buffer_.get() + end_, std::min(capacity_ - end_, kUsualRead)});
  end_ += count;
  at_end_ = count == 0;
  return !at_end_;
}

void Input::make_room() {
  const std::size_t wanted = capacity_ == 0 ? kFirstRead : kUsualRead;
  const std::size_t from = holding_ ? held_ : begin_;
  const std::string_view kept(buffer_.get() + from, end_ - from);
  if (kept.size() > kMostHeld) {
    throw Error("a record is larger than the limit of 64 MiB", "split the file into smaller records");
  }
  if (kept.size() + wanted > capacity_) {
    capacity_ = std::min(2 * kept.size(), kMostHeld) + wanted;
    std::unique_ptr<char[]> larger(new char[capacity_]);
    kept.copy(larger.get(), kept.size());
    buffer_ = std::move(larger);
  } else if (from > 0) {
    std::memmove(buffer_.get(), kept.data(), kept.size());
  }
  base_ += from;
  begin_ -= from;
  end_ -= from;
  held_ = 0;
}

std::string_view Input::peek(std::size_t size) {
  while (window().size() < size && extend()) {
  }
  return window().substr(0, size);
}

std::size_t Input::read(std::span<char> into) {
  const std::size_t count = peek(1).empty() ? 0 : window().copy(into.data(), into.size());
  skip(count);
  return count;
}

std::string_view Input::rest() {
  const std::string_view all = peek(kMaxRecordBytes + 1);
  if (all.size() > kMaxRecordBytes)
    throw Error("the text is larger than the limit of 64 MiB", "split the file");
  return all;
}

}  // namespace om::parse
