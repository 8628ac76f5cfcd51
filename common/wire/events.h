// Cuts a response into events, wherever the network cut it into pieces.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace om::wire {

// The first byte tells the framing, since content types are often missing or wrong:
//
// - server-sent events;
// - JSON, where each top-level object is an event, as is each container inside a top-level array, and all
//   between them is skipped. That covers one document, NDJSON, and an array that is sent gradually.
//
// An event that the stream leaves unfinished is never delivered.
class EventReader {
 public:
  // `name` is empty for an event without one.
  using Sink = std::function<void(std::string_view name, std::string_view data)>;

  void feed(std::string_view bytes, const Sink& sink);

 private:
  enum class Framing : std::uint8_t { kUnknown, kServerSent, kJson };

  void feed_server_sent(std::string_view bytes, const Sink& sink);
  void take_line(std::string_view line, const Sink& sink);
  void feed_json(std::string_view bytes, const Sink& sink);

  Framing framing_ = Framing::kUnknown;
  std::string pending_;  // The start of a line, or of a JSON value.

  std::string name_;
  std::string data_;
  bool after_carriage_return_ = false;

  std::size_t depth_ = 0;  // Within the current event.
  bool in_array_ = false;
  bool in_string_ = false;
  bool escaped_ = false;
};

}  // namespace om::wire
