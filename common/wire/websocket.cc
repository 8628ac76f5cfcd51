#include "common/wire/websocket.h"

#include <cstdint>

#include "common/wire/encoding.h"
#include "common/wire/protobuf.h"

namespace om::wire {

void WebSocketReader::feed(std::string_view bytes, const Sink& sink) {
  std::string_view rest = pending_.append(bytes);
  while (take_frame(rest, sink)) continue;
  pending_.erase(0, pending_.size() - rest.size());
}

bool WebSocketReader::take_frame(std::string_view& bytes, const Sink& sink) {
  if (bytes.size() < 2) return false;
  const bool is_last = (bytes[0] & 0x80) != 0;
  const bool is_compressed = (bytes[0] & 0x40) != 0;
  const bool is_control = (bytes[0] & 0x08) != 0;
  const bool is_continuation = (bytes[0] & 0x0F) == 0;
  const std::size_t mask_size = (bytes[1] & 0x80) != 0 ? 4 : 0;
  const std::size_t short_size = bytes[1] & 0x7F;
  const std::size_t size_size = short_size == 127 ? 8 : short_size == 126 ? 2 : 0;
  const std::size_t header_size = 2 + size_size + mask_size;
  if (bytes.size() < header_size) return false;
  const std::uint64_t size = size_size == 0 ? short_size : big_endian(bytes.substr(2, size_size));
  check_body_size(size);
  if (bytes.size() - header_size < size) return false;

  const std::string_view mask = bytes.substr(2 + size_size, mask_size);
  const std::string_view payload = bytes.substr(header_size, size);
  bytes.remove_prefix(header_size + size);
  if (is_control) return true;

  if (!is_continuation) compressed_ = is_compressed;
  const std::size_t start = message_.size();
  check_body_size(start + size);
  message_ += payload;
  for (std::size_t at = 0; !mask.empty() && at < size; ++at) {
    message_[start + at] = static_cast<char>(payload[at] ^ mask[at % 4]);
  }
  if (is_last) {
    if (compressed_) message_ = inflate();
    sink(message_);
    message_.clear();
  }
  return true;
}

std::string WebSocketReader::inflate() {
  if (!inflater_) inflater_.emplace(Compression::kRawDeflate, Decompressor::kUnlimited);
  // The sender omits the last four bytes of the empty block that ends each message.
  message_.append("\x00\x00\xFF\xFF", 4);
  std::string text;
  inflater_->feed(message_, [&](std::string_view piece) {
    check_body_size(text.size() + piece.size());
    text += piece;
  });
  return text;
}

}  // namespace om::wire
