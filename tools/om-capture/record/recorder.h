// Takes copies from the relay, and makes turns of them on a thread of its own.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/util/diagnostics.h"
#include "common/store/config/config.h"
#include "common/store/project/exclusions.h"
#include "common/store/redact/redact.h"
#include "common/wire/exchange.h"
#include "common/wire/recent.h"
#include "tools/om-capture/record/privacy.h"
#include "tools/om-capture/record/spool.h"
#include "tools/om-capture/record/worker.h"
#include "tools/om-capture/settings.h"

namespace om::capture {

// The public calls are for the relay's thread. None waits, and nothing that goes wrong behind them comes
// back.
class Recorder {
  struct Watched;

 public:
  // The copy of one exchange, which ends when the tap is destroyed.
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
    std::shared_ptr<Watched> watched_;  // Null if there is nothing to decode or to log.
    bool decodes_ = false;
    int status_ = 0;
  };

  Recorder(const Store& store, const Config& config, const Settings& settings, Diagnostics& diagnostics);
  // Gives the turns that wait a last chance.
  ~Recorder();

  // Says the same thing at most once a minute.
  void warn(Problem problem);
  // Under --verbose.
  void log(std::string line);

 private:
  void take(Watched& watched, wire::Finding finding);
  void record(Watched& watched, wire::Finding finding);
  Exclusions catch_up_with_settings();
  bool keep(wire::Finding finding, const Exclusions& exclusions);
  void retry_waiting();
  void explain(const Watched& watched, const wire::Finding& finding);
  void note(std::string line);

  const Settings& settings_;
  Diagnostics& diagnostics_;
  wire::Recent<Time> warned_{16 * kKiB};

  // The worker's alone. It is declared last, so that it ends first.
  Path config_file_;
  Redactor redactor_;
  bool has_told_of_doubt_ = false;
  Dialogues dialogues_;
  Privacy privacy_;
  wire::Shared shared_;
  // While a setting is in doubt. They are not redacted yet, so they must not reach the disk.
  std::vector<wire::Finding> waiting_;
  std::string lines_;
  Spool spool_;
  Worker worker_;
};

}  // namespace om::capture
