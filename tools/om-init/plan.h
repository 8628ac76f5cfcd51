// The list of changes that a run would make. Planning changes nothing; each step's `run` makes its change.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "common/cli/tool.h"
#include "common/setup/install/installation.h"
#include "common/setup/install/receipt.h"
#include "tools/om-init/init.h"

namespace om::init {

struct Step {
  std::string title;
  std::vector<std::string> details;
  std::function<void()> run;    // Throws Error.
  bool needs_previous = false;  // If true, it is skipped unless the previous step succeeded.
  std::string advice;           // What the user must do afterwards.
};

// It cannot be copied or moved, because its steps hold references to it.
struct Plan {
  Plan(cli::Tool& its_tool, const Options& its_options);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  bool skips(const std::string& part) const { return options.skipped.contains(part); }
  const Store& store() const { return installation.store(); }
  void save_receipt() const { receipt.save(store()); }

  cli::Tool& tool;
  const Options& options;
  const setup::Installation installation;
  setup::Receipt receipt;

  std::vector<Step> steps;
  std::vector<std::string> kept;  // Lines about what is already set up, or is left alone.
  std::vector<Problem> warnings;
  std::vector<Problem> refusals;
};

// Each of these adds steps to the plan, or throws Error.
void plan_config(Plan& plan);
void plan_keeping_variables(Plan& plan);
void plan_assistants(Plan& plan);
void plan_passing_variables(Plan& plan);  // Changes only the MCP entries that om-init wrote.
void plan_schedule(Plan& plan);
void plan_import(Plan& plan);
void plan_capture(Plan& plan);
void plan_browser(Plan& plan);

void plan_undoing_judge(Plan& plan);
void plan_undoing_capture(Plan& plan);
void plan_undoing_browser(Plan& plan);
void plan_undoing_schedule(Plan& plan);
void plan_undoing_assistants(Plan& plan);
void plan_undoing_config(Plan& plan);

// Whether plan_keeping_variables() puts the variable of that name in config.json.
bool is_kept_in_config(std::string_view variable);

// Prints nothing unless a browser can start the host.
void print_how_to_load_extension(const Plan& plan);

// Prints how much the store holds, its best memories, and the number of suggestions.
void print_summary(cli::Tool& tool, const setup::Installation& installation);

}  // namespace om::init
