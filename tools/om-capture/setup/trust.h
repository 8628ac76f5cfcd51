// --trust and --untrust: the commands that add the CA to this user's trust stores, or remove it.
#pragma once

#include <string>
#include <vector>

#include "common/cli/tool.h"

namespace om::capture {

struct TrustStep {
  using Command = std::vector<std::string>;

  std::string title;
  std::vector<Command> commands;  // Empty if the step is only advice.
  std::string advice;
  Command precondition;  // If this command is set and fails, the step is skipped.
};

struct TrustPlan {
  bool adds = true;
  bool is_macos = kIsMacOs;
  bool is_root = false;
  Path home;
  Path certificate;
  std::string name;
};

// Looks for browser profiles under `home`. Changes nothing.
std::vector<TrustStep> trust_steps(const TrustPlan& plan);

// Returns the names of the trust stores that contain the CA. Changes nothing.
std::vector<std::string> trusted_by(const Store& store);

// Shows the steps, asks on stdin unless `agreed`, and runs them. If one fails, it is reported and the others
// still run.
void change_trust(cli::Tool& tool, bool adds, bool agreed);

}  // namespace om::capture
