// Standard output for the spool, with writes that can be cancelled and checks that the reader is alive.
#pragma once

#include <atomic>
#include <string_view>

namespace om::capture {

class Outlet {
 public:
  explicit Outlet(int descriptor);

  // Waits for the reader indefinitely. After hurry() it waits at most a second, and then returns false.
  // Throws Error if the reader has closed the pipe or the write fails.
  bool write(std::string_view bytes);
  // May be called from any thread.
  void hurry() { hurried_ = true; }

  // Whether everything written is in a file, or was read by a reader that is still alive.
  bool is_delivered() const;
  // Like is_delivered(), but waits briefly first. Ctrl-C also reaches the reader, which may not have exited
  // yet.
  bool await_delivery() const;

 private:
  bool has_reader() const;

  int descriptor_;
  bool is_file_ = false;
  bool is_pipe_ = false;
  std::atomic<bool> hurried_ = false;
};

}  // namespace om::capture
