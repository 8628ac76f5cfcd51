// A stream of bytes in both directions: a socket, or TLS on top of one.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "common/base/util/limits.h"

namespace om::capture {

// Whoever has this much waiting to be sent pauses its source until on_drained(). So a slow reader slows the
// writer, as it would without a proxy, and nothing piles up here.
constexpr std::size_t kHighWater = 128 * kKiB;

// Two rules keep the code on top simple. No call ever calls the listener back: that happens from the loop
// alone. And a channel keeps its listener alive until it is closed, so a connection needs no other owner.
class Channel {
 public:
  class Listener {
   public:
    virtual ~Listener() = default;
    virtual void on_data(std::string_view bytes) = 0;
    // With no `failure` the peer has finished writing, and may still read. With one, the channel is closed.
    virtual void on_end(const std::string& failure) = 0;
    virtual void on_drained() {}
  };

  virtual ~Channel() = default;

  // Starts reading, or hands the channel to another listener.
  virtual void listen(std::shared_ptr<Listener> listener) = 0;
  // Never blocks. What one turn of the loop writes leaves together at its end.
  virtual void write(std::string_view bytes) = 0;
  virtual std::size_t backlog() const = 0;
  // A read that is under way is still delivered.
  virtual void pause(bool paused) = 0;
  // Both send the backlog first. After close() the listener hears no more, and calls do nothing.
  virtual void end_writing() = 0;
  virtual void close() = 0;
};

// A channel on its way to a new listener, with what the old one had read too much.
struct Handover {
  std::shared_ptr<Channel> channel;
  std::string unread;
};

// Bytes in line. Taking from the front is cheap, and a burst does not leave its memory behind.
class ByteQueue {
 public:
  void push(std::string_view bytes) { bytes_ += bytes; }
  std::string_view view() const { return std::string_view(bytes_).substr(taken_); }
  std::size_t size() const { return bytes_.size() - taken_; }
  bool empty() const { return size() == 0; }

  void pop(std::size_t count) {
    constexpr std::size_t kKeptCapacity = 32 * kKiB;
    taken_ += count;
    if (taken_ < size()) return;
    bytes_.erase(0, taken_);
    taken_ = 0;
    if (bytes_.empty() && bytes_.capacity() > kKeptCapacity) bytes_.shrink_to_fit();
  }

 private:
  std::string bytes_;
  std::size_t taken_ = 0;
};

}  // namespace om::capture
