// A two-way stream of bytes: a socket, or TLS on top of one.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "common/base/util/limits.h"

namespace om {

// When this many bytes are waiting to be sent, the sender pauses its source until on_drained(). A slow reader
// thus slows the writer, as it would without a proxy, and memory use stays bounded.
constexpr std::size_t kHighWater = 128 * kKiB;

// The listener is called only from the loop, never from within a method of the channel. A channel keeps its
// listener alive until it is closed, so a connection needs no other owner.
class Channel {
 public:
  class Listener {
   public:
    virtual ~Listener() = default;
    virtual void on_data(std::string_view bytes) = 0;
    // If `failure` is empty, the peer has finished writing but may still read. Otherwise the channel is
    // closed.
    virtual void on_end(const std::string& failure) = 0;
    virtual void on_drained() {}
  };

  virtual ~Channel() = default;

  // Starts reading, or hands the channel to another listener.
  virtual void listen(std::shared_ptr<Listener> listener) = 0;
  // Never blocks. Everything written during one event is sent together after it.
  virtual void write(std::string_view bytes) = 0;
  virtual std::size_t backlog() const = 0;
  // A read that has already started is still delivered.
  virtual void pause(bool paused) = 0;
  // Both send the backlog first. After close() the listener is not called again, and calls do nothing.
  virtual void end_writing() = 0;
  virtual void close() = 0;
  // Like close(), but a socket drops its backlog instead of waiting for the peer to read it.
  virtual void abort() { close(); }
};

// A channel that is passed to a new listener, with the bytes that the old one received but did not use.
struct Handover {
  std::shared_ptr<Channel> channel;
  std::string unread;
};

// A queue of bytes. Removing from the front is cheap, and a large buffer is freed once it is empty.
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

}  // namespace om
