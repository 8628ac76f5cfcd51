// The browser's native messaging port. Each message is a length of four bytes, in native byte order, and then
// that much JSON.
#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "common/base/os/file.h"
#include "common/base/util/limits.h"

namespace om::browser {

constexpr std::size_t kLargestRequest = 8 * kMiB;
constexpr std::size_t kLargestReply = kMiB;  // A browser closes the port on a larger one.

struct Frame {
  std::string text;  // Only the start, if the frame is too large.
  bool is_too_large = false;
};

// Returns nothing at the end of the input. Throws Error if it ends within a frame.
std::optional<Frame> read_frame(File& input);

std::string framed(std::string_view text);

// Safe to share between threads.
class ReplyWriter {
 public:
  explicit ReplyWriter(int descriptor) : descriptor_(descriptor) {}

  // Ignores failure: the browser has gone then, and the end of the input follows.
  void send(std::string_view text);

 private:
  int descriptor_;
  std::mutex mutex_;
};

}  // namespace om::browser
