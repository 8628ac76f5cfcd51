// A window that slides over a stream of bytes, so that a file of any size is read in little memory.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace om::parse {

// Fills some of the span and says how much; 0 only at the end. May throw Error.
using Stream = std::function<std::size_t(std::span<char>)>;

// `bytes` must outlive it.
Stream stream_of(std::string_view bytes);

// Any call that reads more invalidates the views that were returned before.
class Input {
 public:
  // `offset` is that of the stream's first byte within its file.
  explicit Input(Stream stream, std::uint64_t offset = 0) : stream_(std::move(stream)), base_(offset) {}

  std::string_view window() const { return {buffer_.get() + begin_, end_ - begin_}; }
  std::uint64_t offset() const { return base_ + begin_; }

  // Lengthens the window; false at the end of the stream.
  bool extend();
  // The next `size` bytes, or all that are left.
  std::string_view peek(std::size_t size);
  void skip(std::size_t size) { begin_ += size; }
  // As a Stream does.
  std::size_t read(std::span<char> into);
  // All that is left. Throws Error above kMaxRecordBytes.
  std::string_view rest();

  // Keeps what is skipped from here on, until rewind() returns to it. Reading throws Error if that comes to
  // several times the largest record.
  void hold() { held_ = begin_, holding_ = true; }
  void rewind() { begin_ = held_, holding_ = false; }

 private:
  void make_room();

  Stream stream_;
  std::unique_ptr<char[]> buffer_;  // Not a vector, which would fill with zeros what is about to be read.
  std::size_t capacity_ = 0;
  std::size_t held_ = 0;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::uint64_t base_;  // The offset of buffer_[0].
  bool holding_ = false;
  bool at_end_ = false;
};

}  // namespace om::parse
