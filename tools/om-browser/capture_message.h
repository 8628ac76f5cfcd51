// A "capture" request: a part of one exchange between a page and its site.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/base/json/value.h"
#include "common/wire/services.h"

namespace om::browser {

struct CaptureMessage {
  // Only the first message of an exchange has this.
  struct Head {
    const wire::Endpoint* endpoint = nullptr;  // One of the site's own.
    wire::Request request;
    int status = 0;
    bool lacks_start = false;  // Earlier events of a socket were dropped.
  };

  // A piece of a body, or one message of a socket.
  struct Event {
    bool is_from_page = false;
    std::optional<Time> time;
    std::string bytes;
  };

  const wire::Site* site = nullptr;
  std::string exchange;
  std::size_t offset = 0;  // The number of events in earlier messages.
  std::optional<Url> page;
  bool is_on_temporary_page = false;
  std::optional<Head> head;
  std::vector<Event> events;
  std::vector<Time> paused_times;  // Of events from a pause that the extension no longer has.
  bool is_last = false;
  bool is_paused = false;
};

// The origin comes from the browser. The rest comes from the page, which can forge it. Throws Refusal.
CaptureMessage read_capture_message(json::Value request);

// Returns the address of the tab that a request names, without its fragment.
std::optional<Url> page_of(json::Value request);

}  // namespace om::browser
