// Answers the extension's requests. See om-browser(1) for the protocol.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "common/base/json/writer.h"
#include "common/capture/worker.h"
#include "tools/om-browser/allowance.h"
#include "tools/om-browser/port.h"
#include "tools/om-browser/recaller.h"
#include "tools/om-browser/recorder.h"

namespace om::browser {

// Requests that write to the store are answered in order by a second thread, so that a search never waits for
// them.
class Host {
 public:
  using Send = std::function<void(std::string_view reply)>;

  // Both threads call `send`.
  Host(const Store& store, Diagnostics& diagnostics, Send send);
  // Answers the requests that are waiting, and stores what was seen of unfinished exchanges.
  ~Host();

  // Each frame gets exactly one reply, even if it is not a request.
  void handle(const Frame& frame);

 private:
  // Writes the fields of a reply, or throws.
  using Answer = std::function<void(json::Writer&)>;

  void dispatch(const std::string& id, json::Value request, std::size_t bytes);
  void reply(const std::string& id, const Answer& answer);
  void refuse(const std::string& id, const std::exception& error);

  void write_status(json::Writer& out);
  void write_offers(json::Value request, json::Writer& out);
  void write_frame(json::Value request, json::Writer& out) const;
  Answer answer_to_capture(json::Value request, std::size_t bytes);
  Answer answer_to_remember(json::Value request);

  Store store_;
  Diagnostics& diagnostics_;
  Send send_;
  std::map<const wire::Site*, Allowance> allowances_;
  Configured<Recaller> recaller_;
  Recorder recorder_;  // Only the worker uses it. The worker is declared last, so that it stops first.
  capture::Worker worker_;
};

}  // namespace om::browser
