// Server-sent events, JSON streams, and the decoders of each service that read them. See script.h.
#include "common/wire/events.h"

#include "tests/fuzz/script.h"

namespace om::fuzz {
namespace {

Texts events_in(std::string_view body, bool split_up) {
  Texts events;
  wire::EventReader reader;
  const auto take = [&](std::string_view piece) {
    reader.feed(piece, [&](std::string_view name, std::string_view data) {
      events.emplace_back(name);
      events.emplace_back(data);
    });
  };
  split_up ? in_pieces(body, take) : take(body);
  return events;
}

void run_events(std::string_view script) {
  play(script);
  std::string_view response;
  while (!script.empty()) response = take_until(script, kPart);
  require(events_in(response, false) == events_in(response, true),
          "the events are the same however the bytes are cut up");
}

Texts event_seeds() {
  return scripts_of(
      [](const test::WireCase& given) { return given.status == 200 && !given.url.ends_with("Timeline"); });
}

}  // namespace

extern constexpr Target kEvents{"events", run_events, event_seeds};

}  // namespace om::fuzz
