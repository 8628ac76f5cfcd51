#include "tools/om-init/init.h"

#include <unistd.h>

#include <algorithm>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/cli/question.h"
#include "common/store/config/check.h"
#include "common/store/config/nearest.h"
#include "common/store/project/exclusions.h"
#include "tools/om-init/embeddings.h"
#include "tools/om-init/judge.h"
#include "tools/om-init/plan.h"

namespace om::init {
namespace {

// Rejects paths that cannot be written: a crontab cannot hold a line break, and JSON must be UTF-8.
void check_paths(const setup::Installation& installation) {
  for (const std::string& path : {installation.command("om-mcp").front(),
                                  installation.store().root().string(), home_directory().string()}) {
    if (printable_line(path) != path || !is_valid_utf8(path) || !path.starts_with('/')) {
      throw Error({.file = path,
                   .cause = "cannot be written into settings",
                   .remedy = "use an absolute path of printable characters"});
    }
  }
  for (const char* tool : {"om-parse", "om-score", "om-dream", "om-grep", "om-mcp"}) {
    if (installation.has(tool)) continue;
    throw Error({.file = installation.command(tool).front(),
                 .cause = "is missing",
                 .remedy = "keep the tools in one folder, as make install does"});
  }
}

// With invalid settings the hooks and jobs would fail where nobody sees it, so those are reported first.
bool settings_are_valid(cli::Tool& tool) {
  const Config config(tool.store().config());
  for (const Problem& problem : wrong_values(config)) tool.diagnostics().error(problem);
  if (tool.diagnostics().failed()) return false;
  const Exclusions throws_if_invalid(config);
  if (::isatty(STDERR_FILENO) == 0) {  // On a terminal, Tool::config() prints these.
    for (const Problem& problem : unknown_keys(config)) tool.diagnostics().warning(problem);
  }
  return !tool.diagnostics().failed();
}

void fill(Plan& plan) {
  using Part = void (*)(Plan&);
  std::vector<Part> parts{plan_config, plan_keeping_variables, plan_assistants, plan_schedule, plan_import};
  if (plan.options.capture) parts.push_back(plan_capture);
  if (plan.options.undo) parts = {plan_undoing_capture};
  if (plan.options.undo && !plan.options.capture) {
    parts.insert(parts.end(), {plan_undoing_browser, plan_undoing_judge, plan_undoing_schedule,
                               plan_undoing_assistants, plan_undoing_config});
  }
  if (plan.options.browser) parts = {plan_keeping_variables, plan_browser};
  if (plan.options.browser && plan.options.undo) parts = {plan_undoing_browser};
  for (const Part part : parts) {
    try {
      part(plan);
    } catch (const Error& error) {
      plan.refusals.push_back(error.problem());
    }
  }
}

void show(const Plan& plan) {
  cli::Output& out = plan.tool.output();
  for (const std::string& line : plan.kept) out.line(printable_line(line));
  if (!plan.steps.empty()) out.line(plan.kept.empty() ? "The changes:" : "\nThe changes:");
  for (const Step& step : plan.steps) {
    out.line("\n" + printable_line(step.title));
    for (const std::string& detail : step.details) out.line("  " + printable_line(detail));
  }
  if (!plan.steps.empty()) out.line("");
  out.flush();
  for (const Problem& problem : plan.warnings) plan.tool.diagnostics().warning(problem);
  for (const Problem& problem : plan.refusals) plan.tool.diagnostics().error(problem);
}

// Ignores a closed pipe, which must not stop the changes halfway.
void say(cli::Output& out, const std::string& line) {
  try {
    out.line(printable_line(line));
    out.flush();
  } catch (const cli::OutputClosed&) {
    return;
  }
}

// Returns the advice of the steps that were done.
std::vector<std::string> run_steps(const Plan& plan) {
  std::vector<std::string> advice;
  bool previous_is_done = true;
  for (const Step& step : plan.steps) {
    if (step.needs_previous && !previous_is_done) {
      say(plan.tool.output(), "Left out: " + step.title);
      continue;
    }
    try {
      step.run();
      previous_is_done = true;
      say(plan.tool.output(), "Done: " + step.title);
      if (!step.advice.empty() && std::ranges::count(advice, step.advice) == 0) advice.push_back(step.advice);
    } catch (const Error& error) {
      previous_is_done = false;
      plan.tool.diagnostics().error(error.problem().file.empty() ? error.at(step.title) : error.problem());
    }
  }
  return advice;
}

}  // namespace

std::vector<std::string> skippable_parts() {
  std::vector<std::string> parts{"hooks", "schedule", "import", "embeddings", "judge"};
  for (const setup::Client& client : setup::all_clients()) {
    if (std::ranges::count(parts, client.name) == 0) parts.push_back(client.name);
  }
  return parts;
}

void Options::skip(const std::string& part) {
  const std::vector<std::string> parts = skippable_parts();
  std::string name = to_lower(part);
  std::ranges::replace(name, '-', '_');
  if (std::ranges::count(parts, name) == 0)
    throw Error("there is no part \"" + part + "\"", suggestion(part, {parts.begin(), parts.end()}));
  skipped.insert(name);
}

Plan::Plan(cli::Tool& its_tool, const Options& its_options)
    : tool(its_tool),
      options(its_options),
      installation(tool.invoked_as(), tool.store()),
      receipt(setup::Receipt::load(installation.store())) {}

void pass_variables_on(cli::Tool& tool) {
  const Lock init_lock = Lock::acquire(tool.store().lock_file("init"));
  const Options options;
  Plan plan(tool, options);
  plan_passing_variables(plan);
  for (const Problem& problem : plan.refusals) tool.diagnostics().warning(problem);
  for (const std::string& advice : run_steps(plan)) say(tool.output(), advice);
}

void run(cli::Tool& tool, const Options& options) {
  cli::Output& out = tool.output();
  Plan shown(tool, options);
  if (!options.undo) {
    check_paths(shown.installation);
    if (!settings_are_valid(tool)) return;
  }
  fill(shown);
  show(shown);
  const bool adds_browser = options.browser && !options.undo;
  if (shown.steps.empty()) {
    out.line(options.undo ? "There is nothing to take out." : "There is nothing to change.");
    if (adds_browser) print_how_to_load_extension(shown);
    return;
  }
  if (options.dry_run) return out.line("Nothing was changed: this is a dry run.");
  std::optional<cli::Questions> questions;
  if (!options.agreed) questions.emplace(File::standard_input(), STDOUT_FILENO);
  if (questions && !questions->confirm("Go ahead?")) {
    tool.set_status(1);
    return out.line("Nothing was changed. With --yes there is no question.");
  }

  // Plan again, because an assistant may have saved its settings while we waited for the answer.
  std::optional<Lock> init_lock;
  if (!options.undo || stamp_of(tool.store().root()))
    init_lock = Lock::acquire(tool.store().lock_file("init"));
  Plan plan(tool, options);
  fill(plan);
  for (const Problem& problem : plan.refusals) {
    if (std::ranges::count(shown.refusals, problem.file, &Problem::file) == 0)
      tool.diagnostics().error(problem);
  }
  const std::vector<std::string> advice = run_steps(plan);

  if (!advice.empty()) out.line("\nLeft for you to do:");
  for (const std::string& line : advice) out.line("  " + printable_line(line));
  if (adds_browser) return print_how_to_load_extension(plan);
  init_lock.reset();  // Do not hold the lock while waiting for the next answer.
  if (!options.undo && !plan.skips("import")) {
    if (!plan.skips("embeddings")) propose_embeddings(plan, questions ? &*questions : nullptr);
    if (!plan.skips("judge")) propose_judge(plan, questions ? &*questions : nullptr);
    print_summary(tool, plan.installation);
  }
  if (options.undo)
    out.line("\nYour chats and memories stay in " + printable_line(setup::short_name(plan.store().root())) +
             ".");
}

}  // namespace om::init
