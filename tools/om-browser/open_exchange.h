// An exchange that is being decoded, and what its tab tells about it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/wire/exchange.h"
#include "tools/om-browser/capture_message.h"

namespace om::browser {

// A decoder's result, before it is known whether it may be stored.
struct Sighting {
  const wire::Site* site = nullptr;
  wire::DecodeResult result;
  Time time;
  bool is_paused = false;  // By the extension, for the site or the tab.
};

class OpenExchange {
 public:
  // `first` must have a head. Results are added to `sightings`. That and `shared` must outlive the exchange.
  OpenExchange(const CaptureMessage& first, wire::SharedState& shared, std::vector<Sighting>& sightings);
  OpenExchange(const OpenExchange&) = delete;
  OpenExchange& operator=(const OpenExchange&) = delete;

  // Decodes the events that are new. The message must not start beyond events().
  void read(const CaptureMessage& message);
  // Reports what was seen of a reply that has not ended.
  void finish() { exchange_.finish(); }

  std::size_t events() const { return events_; }
  std::size_t bytes() const { return bytes_; }
  Time last_read() const { return last_read_; }

 private:
  void read(const CaptureMessage::Event& event);
  void take(wire::DecodeResult result);
  void settle_whether_temporary(wire::DecodeResult& result) const;

  const wire::Site* site_;
  std::vector<Sighting>& sightings_;
  std::optional<Url> first_page_;
  bool began_on_temporary_page_;
  bool is_socket_;
  bool lacks_start_;
  bool has_response_ = false;
  bool is_on_temporary_page_ = false;
  bool saw_temporary_page_ = false;
  bool is_paused_ = false;
  std::optional<Time> last_paused_;
  std::size_t events_ = 0;
  std::size_t bytes_ = 0;
  Time last_read_;
  wire::Exchange exchange_;
};

}  // namespace om::browser
