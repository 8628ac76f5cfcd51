// Parses and runs om-edit's commands.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/cli/tool.h"
#include "common/memory/forget/forget.h"

namespace om {

struct EditOptions {
  std::optional<Category> category;
  std::vector<std::string> projects;
  std::vector<std::string> conversations;
  std::optional<memory::Reach> reach;
  std::string profile;
  bool global = false;
  bool yes = false;
  bool dry_run = false;
  bool json = false;
};

// Throws Error, listing the valid names, if `name` is unknown.
memory::Reach parse_reach(std::string_view name);

// The command is the tool's first operand.
void run_command(cli::Tool& tool, const EditOptions& options);

}  // namespace om
