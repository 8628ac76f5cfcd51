// Standard output as the spool sees it: writing that can be called off, and signs of a living reader.
#pragma once

#include <atomic>
#include <string_view>

namespace om::capture {

class Outlet {
 public:
  explicit Outlet(int descriptor);

  // Waits for the reader as long as it takes, or after hurry() for a second; then returns false. Throws Error
  // if the reader has gone or the write fails.
  bool write(std::string_view bytes);
  // From any thread.
  void hurry() { hurried_ = true; }

  // Whether all that was written is in a file, or was taken by a reader that is still there.
  bool is_delivered() const;
  // The same, after a moment's grace. Ctrl-C reaches the reader too, which may not have died of it yet.
  bool await_delivery() const;

 private:
  bool has_reader() const;

  int descriptor_;
  bool is_file_ = false;
  bool is_pipe_ = false;
  std::atomic<bool> hurried_ = false;
};

}  // namespace om::capture
