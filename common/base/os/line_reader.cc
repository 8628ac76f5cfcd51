#include "common/base/os/line_reader.h"

#include <poll.h>

#include <algorithm>
#include <cstring>

namespace om {

std::optional<Line> LineReader::next() {
  while (!has_line() && !at_end_) fill();
  if (begin_ == end_ && dropped_ == 0) return std::nullopt;

  const std::size_t size = searched_ - begin_;
  Line line{.number = ++lines_,
            .offset = consumed_,
            .terminated = searched_<end_, .too_long = dropped_ + size> longest_};
  if (!line.too_long) line.text = std::string_view(buffer_).substr(begin_, size);
  if (line.terminated) ++searched_;
  consumed_ += dropped_ + (searched_ - begin_);
  begin_ = searched_;
  dropped_ = 0;
  return line;
}

bool LineReader::ready(std::chrono::milliseconds timeout) {
  using Clock = std::chrono::steady_clock;
  if (has_line()) return true;
  const auto deadline = Clock::now() + timeout;
  while (!has_line() && !at_end_) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    pollfd watched{.fd = file_.descriptor(), .events = POLLIN};
    if (::poll(&watched, 1, static_cast<int>(std::max<decltype(+left)>(left, 0))) <= 0) return false;
    fill();
  }
  return true;
}

// Moves searched_ to the next newline, or to end_.
bool LineReader::has_line() {
  searched_ = std::min(std::string_view(buffer_.data(), end_).find('\n', searched_), end_);
  return searched_ < end_;
}

void LineReader::fill() {
  if (end_ - begin_ > longest_) {
    dropped_ += end_ - begin_;
    begin_ = end_;
  }
  if (begin_ > 0) {
    std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= begin_;
    searched_ = end_;
    begin_ = 0;
  }
  constexpr std::size_t kMinimumRead = 64 * kKiB;
  if (buffer_.size() - end_ < kMinimumRead) {
    buffer_.resize(std::clamp(2 * buffer_.size(), end_ + kMinimumRead, longest_ + 2 * kMinimumRead));
  }
  const std::string_view bytes(&buffer_[end_], file_.read_some(&buffer_[end_], buffer_.size() - end_));
  at_end_ = bytes.empty();
  const std::string_view text = decoder_ ? decoder_->decode(bytes, at_end_) : bytes;
  if (text.data() != bytes.data()) buffer_.replace(end_, bytes.size(), text);
  end_ += text.size();
}

}  // namespace om
