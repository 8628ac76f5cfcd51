// What the browser extension last saw on each site, for its window and for om-status.
#pragma once

#include <optional>
#include <string>

#include "common/base/util/error.h"
#include "common/base/util/time.h"
#include "common/store/files/store.h"
#include "common/wire/services.h"

namespace om::capture {

struct SiteActivity {
  std::optional<Time> last_capture;
  std::string unreadable;  // Why a chat since then gave no turn. Never quotes it.
};

// A missing or damaged file counts as no activity.
SiteActivity read_activity(const Store& store, const wire::Site& site);
void save_activity(const Store& store, const wire::Site& site, const SiteActivity& activity);

// For an activity with an unreadable chat.
Problem unreadable_site_problem(const wire::Site& site, const SiteActivity& activity);

}  // namespace om::capture
