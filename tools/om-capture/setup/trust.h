// --trust and --untrust: the commands that add the CA to this user's trust stores, or take it out.
#pragma once

#include <string>
#include <vector>

#include "common/cli/tool.h"

namespace om::capture {

struct TrustStep {
  using Command = std::vector<std::string>;

  std::string title;
  std::vector<Command> commands;  // None if there is only advice to give.
  std::string advice;
  Command precondition;  // If there is one and it fails, nothing is left to do.
};

struct TrustPlan {
  bool adds = true;
  bool is_macos = kIsMacOs;
  bool is_root = false;
  Path home;
  Path certificate;
  std::string name;
};

// Looks for browsers' profiles under `home`, and changes nothing.
std::vector<TrustStep> trust_steps(const TrustPlan& plan);

// The trust stores that hold the CA now, by name. Changes nothing.
std::vector<std::string> trusted_by(const Store& store);

// Shows the steps, asks on stdin unless `agreed`, and runs them. One that fails is reported and the rest go
// on.
void change_trust(cli::Tool& tool, bool adds, bool agreed);

}  // namespace om::capture
