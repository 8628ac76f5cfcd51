// Extracts the messages from a copy of one direction of a WebSocket (RFC 6455, RFC 7692).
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

  // Calls `sink` with each complete data message, unmasked and decompressed. Throws Error for damaged
  // compression or a message larger than kMaxRecordBytes, after which the stream cannot be read further.
  void feed(std::string_view bytes, const Sink& sink);

 private:
  bool take_frame(std::string_view& bytes, const Sink& sink);
  std::string inflate();

  std::string pending_;  // An incomplete frame.
  std::string message_;  // The fragments received so far.
  bool compressed_ = false;
  std::optional<Decompressor> inflater_;  // Shared by all messages, since one may refer to earlier ones.
};

}  // namespace om::wire
