// Reads the messages out of a copy of one direction of a WebSocket (RFC 6455, RFC 7692).
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "common/base/compression/decompressor.h"

namespace om::wire {

class WebSocketReader {
 public:
  using Sink = std::function<void(std::string_view message)>;

  // Hands `sink` each data message: unmasked, whole and inflated. Throws Error for damaged compression or a
  // message beyond kMaxRecordBytes, after which the stream cannot be followed.
  void feed(std::string_view bytes, const Sink& sink);

 private:
  bool take_frame(std::string_view& bytes, const Sink& sink);
  std::string inflate();

  std::string pending_;  // The start of a frame.
  std::string message_;  // The fragments so far.
  bool compressed_ = false;
  std::optional<Decompressor> inflater_;  // One for all messages, which may refer to earlier ones.
};

}  // namespace om::wire
