#include "tools/om-browser/port.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace om::browser {
namespace {

// Returns fewer bytes only at the end of the input.
std::string read_bytes(File& input, std::size_t size) {
  std::string bytes(size, '\0');
  std::size_t filled = 0;
  while (filled < size) {
    const std::size_t count = input.read_some(bytes.data() + filled, size - filled);
    if (count == 0) break;
    filled += count;
  }
  bytes.resize(filled);
  return bytes;
}

Error cut_frame_error() {
  return Error("the input ended within a message", "a browser starts this program; see om-browser(1)");
}

std::string read_exactly(File& input, std::size_t size) {
  std::string bytes = read_bytes(input, size);
  if (bytes.size() < size) throw cut_frame_error();
  return bytes;
}

}  // namespace

std::optional<Frame> read_frame(File& input) {
  std::uint32_t size = 0;
  const std::string header = read_bytes(input, sizeof size);
  if (header.empty()) return std::nullopt;
  if (header.size() < sizeof size) throw cut_frame_error();
  std::memcpy(&size, header.data(), sizeof size);
  if (size <= kLargestRequest) return Frame{read_exactly(input, size)};

  Frame frame{.text = read_exactly(input, kKiB), .is_too_large = true};
  for (std::size_t left = size - kKiB; left > 0;) left -= read_exactly(input, std::min(left, kMiB)).size();
  return frame;
}

std::string framed(std::string_view text) {
  const auto size = static_cast<std::uint32_t>(text.size());
  std::string frame(sizeof size, '\0');
  std::memcpy(frame.data(), &size, sizeof size);
  return frame.append(text);
}

void ReplyWriter::send(std::string_view text) {
  const std::lock_guard lock(mutex_);
  write_all(descriptor_, framed(text));
}

}  // namespace om::browser
