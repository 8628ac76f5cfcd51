// A sliding window over a stream of bytes, for reading a file of any size with little memory.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace om::parse {

// Writes bytes into the span and returns their number, which is 0 only at the end. May throw Error.
using Stream = std::function<std::size_t(std::span<char>)>;

// `bytes` must outlive the stream.
Stream stream_of(std::string_view bytes);

// Any call that reads more input invalidates the views that were returned earlier.
class Input {
 public:
  // `offset` is the position of the stream's first byte within its file.
  explicit Input(Stream stream, std::uint64_t offset = 0) : stream_(std::move(stream)), base_(offset) {}

  std::string_view window() const { return {buffer_.get() + begin_, end_ - begin_}; }
  std::uint64_t offset() const { return base_ + begin_; }

  // Reads more input into the window. Returns false at the end of the stream.
  bool extend();
  // Returns the next `size` bytes, or all that are left.
  std::string_view peek(std::size_t size);
  void skip(std::size_t size) { begin_ += size; }
  // Behaves like a Stream.
  std::size_t read(std::span<char> into);
  // Returns all remaining bytes. Throws Error if there are more than kMaxRecordBytes.
  std::string_view rest();

  // hold() marks the current position, and rewind() returns to it. In between, skipped bytes stay in memory,
  // and reading throws Error if they exceed several times kMaxRecordBytes.
  void hold() { held_ = begin_, holding_ = true; }
  void rewind() { begin_ = held_, holding_ = false; }

 private:
  void make_room();

  Stream stream_;
  std::unique_ptr<char[]> buffer_;  // Not a vector, which would zero the memory first.
  std::size_t capacity_ = 0;
  std::size_t held_ = 0;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::uint64_t base_;  // The offset of buffer_[0].
  bool holding_ = false;
  bool at_end_ = false;
};

}  // namespace om::parse
