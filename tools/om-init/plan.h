// What a run would change. Planning only looks; each step's `run` does the changing.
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
  bool needs_previous = false;  // It is left out if the step before it was not done.
  std::string advice;           // What is left for the user to do once it has run.
};

// Its steps refer to it, so it stays where it is.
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
  std::vector<std::string> kept;  // What is in place already, or is the user's own.
  std::vector<Problem> warnings;
  std::vector<Problem> refusals;
};

// Each adds its steps, and may throw Error instead.
void plan_config(Plan& plan);
void plan_keeping_variables(Plan& plan);
void plan_assistants(Plan& plan);
void plan_passing_variables(Plan& plan);  // Only to the entries that we wrote.
void plan_schedule(Plan& plan);
void plan_import(Plan& plan);
void plan_capture(Plan& plan);

void plan_undoing_judge(Plan& plan);
void plan_undoing_capture(Plan& plan);
void plan_undoing_schedule(Plan& plan);
void plan_undoing_assistants(Plan& plan);
void plan_undoing_config(Plan& plan);

// Whether plan_keeping_variables() puts the variable of that name in config.json.
bool is_kept_in_config(std::string_view variable);

// How much the store holds, its best memories, and how many suggestions wait.
void print_what_was_learnt(cli::Tool& tool, const setup::Installation& installation);

}  // namespace om::init
