// What om-init has put in, kept in local/init.json so that --undo takes out that and no more. It holds
// nothing from the files themselves, which may hold keys. Lines of the crontab and units say who wrote them,
// and for which store.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/base/util/time.h"
#include "common/setup/install/clients.h"
#include "common/setup/install/proxy.h"
#include "common/store/files/store.h"

namespace om::setup {

// To one file of an assistant's settings.
struct Addition {
  std::string client;
  Time time;
  bool made_file = false;
  std::vector<Pointer> made;  // Objects and arrays, outermost first. The root, if the file was blank.
  std::optional<Server> server;
  std::map<std::string, std::string> hooks;  // From event to command.
  Words approvals;                           // Claude Code's rules that let our tools run unasked.
};

struct Receipt {
  std::map<Path, Addition> additions;
  std::vector<Path> made_folders;
  bool made_config = false;
  Path scheduled_store;  // Where the store was when its jobs were written.

  enum class Trust { kUntouched, kTried, kGiven };
  Trust trust = Trust::kUntouched;
  std::string pac;                    // Where the routes were pointed,
  std::vector<Route> earlier_routes;  // and what they were.

  // Where `store` was before it was moved, if its jobs still name that place. A copy has not moved: the
  // original has its receipt still, as a store that the old jobs have made anew has not.
  std::optional<Path> moved_from(const Store& store) const;

  // Empty if there is none. Throws Error if it is damaged.
  static Receipt load(const Store& store);
  // An empty one leaves no file.
  void save(const Store& store) const;
};

}  // namespace om::setup
