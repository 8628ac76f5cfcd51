// The receipt, local/init.json, lists what om-init has added, so that --undo removes exactly that. It holds
// no other content of the edited files, because they can hold API keys. Crontab lines and units are not
// listed: each carries a comment that identifies it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/base/util/time.h"
#include "common/setup/install/entries.h"
#include "common/setup/install/proxy.h"
#include "common/store/files/store.h"

namespace om::setup {

// What was added to one file of an assistant's settings.
struct Addition {
  std::string client;
  Time time;
  bool made_file = false;
  bool is_plugin = false;
  std::vector<Pointer> made;  // New containers, outermost first. Includes the root if the file was blank.
  std::vector<Pointer> were_null;  // Containers that took the place of a null.
  std::optional<Server> server;
  std::map<std::string, std::string> hooks;  // From event to command.
  Words approvals;                           // Rules that let our tools run without asking.
};

struct Receipt {
  std::map<Path, Addition> additions;
  std::vector<Path> made_folders;
  bool made_config = false;
  Path scheduled_store;  // Where the store was when its jobs were written.

  enum class Trust { kUntouched, kTried, kGiven };
  Trust trust = Trust::kUntouched;
  std::string pac;                    // The URL to which the proxy settings were changed.
  std::vector<Route> earlier_routes;  // The settings before that.

  // Returns the old path of `store` if it was moved and its jobs still use that path. If the old path still
  // has a receipt, `store` is a copy and this returns nothing. A store that the old jobs recreated there has
  // no receipt.
  std::optional<Path> moved_from(const Store& store) const;

  // Returns an empty receipt if there is no file. Throws Error if it is damaged.
  static Receipt load(const Store& store);
  // Saving an empty receipt deletes the file.
  void save(const Store& store) const;
};

}  // namespace om::setup
