// Plans the changes, shows them, asks for agreement, and makes them.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "common/cli/tool.h"

namespace om::init {

// Throws Error if there is no home folder.
std::vector<std::string> skippable_parts();

struct Options {
  bool agreed = false;
  bool dry_run = false;
  bool capture = false;
  bool browser = false;
  bool undo = false;
  std::set<std::string> skipped;

  // Throws Error if there is no such part.
  void skip(const std::string& part);
};

// A step that fails is reported, and the steps that do not depend on it still run.
void run(cli::Tool& tool, const Options& options);

// Updates our MCP entries so that om-mcp gets the variables that the config now needs.
void pass_variables_on(cli::Tool& tool);

}  // namespace om::init
