// Splits a response body, which may arrive in arbitrary pieces, into events.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace om::wire {

// Content types are often missing or wrong, so the first byte selects one of two framings:
//
// - Server-sent events.
// - JSON. Each top-level object is an event, as is each container inside a top-level array, and anything
// between them is skipped. This covers a single document, NDJSON, and an array that is streamed.
//
// An incomplete event at the end of the stream is not delivered.
class EventReader {
 public:
  // `name` is empty if the event has none.
  using Sink = std::function<void(std::string_view name, std::string_view data)>;

  void feed(std::string_view bytes, const Sink& sink);

 private:
  enum class Framing : std::uint8_t { kUnknown, kServerSent, kJson };

  void feed_server_sent(std::string_view bytes, const Sink& sink);
  void take_line(std::string_view line, const Sink& sink);
  void feed_json(std::string_view bytes, const Sink& sink);

  Framing framing_ = Framing::kUnknown;
  std::string pending_;  // An incomplete line or JSON value.

  std::string name_;
  std::string data_;
  bool after_carriage_return_ = false;

  std::size_t depth_ = 0;  // Nesting depth within the current event.
  bool in_array_ = false;
  bool in_string_ = false;
  bool escaped_ = false;
};

}  // namespace om::wire
