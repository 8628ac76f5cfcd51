// Takes copies of the relayed traffic, and decodes them into turns on a worker thread.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/util/diagnostics.h"
#include "common/capture/privacy.h"
#include "common/capture/worker.h"
#include "common/store/config/config.h"
#include "common/store/project/exclusions.h"
#include "common/store/redact/redact.h"
#include "common/wire/exchange.h"
#include "common/wire/recent.h"
#include "tools/om-capture/record/spool.h"
#include "tools/om-capture/settings.h"

namespace om::capture {

// Call the public methods from the relay's thread. They never block, and errors in recording do not reach the
// caller.
class Recorder {
  struct Recording;

 public:
  // Receives the copy of one exchange. Destroying the tap ends the exchange.
  class Tap {
   public:
    Tap(Recorder& recorder, wire::Request request);
    Tap(const Tap&) = delete;
    Tap& operator=(const Tap&) = delete;
    ~Tap();

    void request_data(std::string_view bytes);
    void request_end();
    void response_head(int status, const Headers& headers);
    void response_data(std::string_view bytes);

   private:
    void copy(void (wire::Exchange::*read)(std::string_view), std::string_view bytes);

    Recorder& recorder_;
    std::string host_;
    std::shared_ptr<Recording> recording_;  // Null if there is nothing to decode or to log.
    bool decodes_ = false;
    int status_ = 0;
  };

  Recorder(const Store& store, const Config& config, const Settings& settings, Diagnostics& diagnostics);
  // Retries the waiting turns one last time.
  ~Recorder();

  // Reports the same cause at most once a minute.
  void warn(Problem problem);
  // Prints the line only with --verbose.
  void log(std::string line);

 private:
  void take(Recording& recording, wire::DecodeResult result);
  void record(Recording& recording, wire::DecodeResult result);
  Exclusions reload_settings();
  bool keep(wire::DecodeResult result, const Exclusions& exclusions);
  void retry_waiting();
  void explain(const Recording& recording, const wire::DecodeResult& result);
  void note(std::string line);

  const Settings& settings_;
  Diagnostics& diagnostics_;
  wire::Recent<Time> warned_{16 * kKiB};

  // Only the worker thread uses the members below. The worker is declared last, so that it stops first.
  Path config_file_;
  Redactor redactor_;
  bool has_warned_of_incognito_ = false;
  Dialogues dialogues_;
  Privacy privacy_;
  wire::SharedState shared_;
  // Turns that wait while the config cannot be read. They are not redacted yet, so they must stay off the
  // disk.
  std::vector<wire::DecodeResult> waiting_;
  std::string lines_;
  Spool spool_;
  Worker worker_;
};

}  // namespace om::capture
