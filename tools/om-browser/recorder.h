// Decodes the exchanges that the extension copies, and stores their turns.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/capture/privacy.h"
#include "common/ingest/ingester.h"
#include "tools/om-browser/configured.h"
#include "tools/om-browser/open_exchange.h"

namespace om::browser {

// Not thread-safe.
class Recorder {
 public:
  struct Receipt {
    std::size_t turns = 0;
    std::string note;      // Why a reply was not stored.
    bool is_held = false;  // A reply continues in another exchange, and its start is only in memory.
  };

  Recorder(const Store& store, Diagnostics& diagnostics);

  // On return, each turn that the message completes is on disk and can be found. If storing throws Error, the
  // turns wait in memory, and the next call stores them first.
  Receipt record(const CaptureMessage& message);

  // Stores what was seen of the exchanges that are still open.
  void finish();

 private:
  struct Settings {
    Settings(const Store& store, const Config& config, Diagnostics& diagnostics);

    bool records_temporary;
    capture::Privacy privacy;
    ingest::Ingester ingester;
  };

  // Each site has its own, so that one cannot touch another's exchanges or use up its room.
  struct SiteState {
    wire::SharedState shared;
    std::map<std::string, OpenExchange> exchanges;
    int doubts = 0;  // How many replies in a row were read in part.
  };

  static void make_room(SiteState& site);
  Receipt store_sightings();
  static std::optional<Turn> admit(const Sighting& sighting, Settings& settings, Receipt& receipt);
  bool shows_new_format(const Sighting& sighting);
  void note_activity(const wire::Site& site, const std::string& unreadable);

  Store store_;
  Diagnostics& diagnostics_;
  Configured<Settings> settings_;
  std::vector<Sighting> sightings_;  // Not redacted yet, so they must stay off the disk.
  std::map<const wire::Site*, SiteState> sites_;
};

}  // namespace om::browser
