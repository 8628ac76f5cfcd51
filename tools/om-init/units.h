// Writes and loads the files that define jobs for launchd and systemd.
#pragma once

#include <optional>
#include <string>

#include "common/setup/install/jobs.h"
#include "tools/om-init/plan.h"

namespace om::init {

struct Job {
  std::string name;  // The `job` argument of setup::Unit, such as "sync".
  std::string description;
  std::string script;
  // If neither of these is set, the job is kept running from login.
  std::optional<int> every_minutes;
  std::optional<int> daily_at_hour;
};

// Returns the job's script, preceded by exports of the variables that locate the assistants' files.
std::string script_with_variables(const Job& job);

// Adds the step that writes and loads the unit, unless it is in place. `restart` loads it again even then.
void plan_unit(Plan& plan, setup::Manager manager, const Job& job, bool restart = false);

// Adds the step that stops and removes the unit, if om-init wrote it.
void plan_removing_unit(Plan& plan, const setup::Unit& unit);

}  // namespace om::init
