// Schedules the jobs that read new chats and make backups, with launchd if it exists and otherwise with cron.
#include <fmt/core.h>

#include <algorithm>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"
#include "tools/om-init/plan.h"
#include "tools/om-init/units.h"
#include "tools/om-init/users_file.h"

namespace om::init {
namespace {

using setup::Manager;

// Returns the jobs that the settings ask for, except those that the user has scheduled already.
std::vector<Job> wanted_jobs(Plan& plan) {
  const setup::Installation& tools = plan.installation;
  const setup::Schedule schedule = setup::Schedule::of(plan.tool.config());
  const std::vector<setup::FoundJob> found = find_jobs(tools);
  std::vector<Job> jobs;
  const auto is_wanted = [&](std::string_view tool) {
    const setup::FoundJob* same = job_running(found, tools, tool);
    if (same == nullptr || same->is_by_init) return true;
    plan.kept.push_back(fmt::format("In place: your own {} job for {}", name_of(same->manager), tool));
    return false;
  };
  if (schedule.every_minutes > 0 && is_wanted("om-parse")) {
    jobs.push_back({.name = "sync",
                    .description = "read what is new, and dream",
                    .script = fmt::format("{} | {}; {}", tools.script("om-parse"),
                                          tools.script("om-score", {"--quiet"}), tools.script("om-dream")),
                    .every_minutes = schedule.every_minutes});
  }
  if (!schedule.backs_up || !tools.has("om-export") || !is_wanted("om-export")) return jobs;
  // The daily job is skipped if the machine is off at that hour, so a more frequent job catches up.
  const std::string if_missed = tools.script("om-export", {"--backup", "--if-missed"});
  Job backup{.name = "backup", .description = "back the store up"};
  if (jobs.empty()) {
    backup.script = if_missed;
    backup.every_minutes = 60;
  } else {
    jobs.front().script += "; " + if_missed;
    backup.script = tools.script("om-export", {"--backup"});
    backup.daily_at_hour = schedule.backup_hour;
  }
  jobs.push_back(std::move(backup));
  return jobs;
}

// Output is discarded, because the tools keep a log and cron would mail the same error every few minutes. "%"
// is escaped, because it ends a command in a crontab.
std::string crontab_line(const Plan& plan, const Job& job) {
  const std::string when = job.daily_at_hour         ? fmt::format("0 {} * * *", *job.daily_at_hour)
                           : job.every_minutes == 60 ? "0 * * * *"
                                                     : fmt::format("*/{} * * * *", *job.every_minutes);
  return fmt::format("{} ({}) >/dev/null 2>&1 {}", when, join(split(script_with_variables(job), '%'), "\\%"),
                     crontab_mark(plan.installation));
}

// If the store has moved, returns the installation for which the jobs were written.
std::optional<setup::Installation> former_installation(const Plan& plan) {
  const std::optional<Path> root = plan.receipt.moved_from(plan.store());
  if (!root) return std::nullopt;
  return setup::Installation(plan.tool.invoked_as(), Store(*root));
}

// The old units would otherwise create a new store at the old path, without the user's settings.
void plan_removing_former_units(Plan& plan) {
  const auto former = former_installation(plan);
  if (!former) return;
  const auto take_out = [&](Manager manager, std::string_view job) {
    const setup::Unit unit(*former, manager, job);
    if (!stamp_of(unit.file) || unit.file == setup::Unit(plan.installation, manager, job).file) return;
    if (job != "capture" || plan.options.undo) return plan_removing_unit(plan, unit);
    // Browsers depend on the proxy, so only warn about it.
    plan.warnings.push_back({.file = unit.file,
                             .cause = "still captures into the place that the store has moved from",
                             .remedy = "run " + former->advice("om-init", {"--undo", "--capture"}) +
                                       ", then " + plan.installation.advice("om-init", {"--capture"})});
  };
  for (const char* job : {"sync", "backup", "capture"}) take_out(Manager::kLaunchd, job);
  take_out(Manager::kSystemd, "capture");
}

// Records `root` in the receipt after the steps from `first` on have run, since the old jobs exist until
// then.
void record_store(Plan& plan, std::size_t first, const Path& root) {
  if (plan.steps.size() == first) {
    plan.receipt.scheduled_store = root;
    return;
  }
  plan.steps.back().run = [&plan, root, run = plan.steps.back().run] {
    run();
    plan.receipt.scheduled_store = root;
    plan.save_receipt();
  };
}

// Plans to replace our lines in the crontab with `wanted`. Returns true if no change is needed.
bool plan_crontab(Plan& plan, const setup::Words& wanted) {
  const std::string before = setup::read_crontab();
  std::vector<std::string_view> lines = split(before, '\n');
  if (lines.back().empty()) lines.pop_back();

  Step step{.title = "Your crontab"};
  const auto former = former_installation(plan);
  bool has_others = false;
  std::string after;
  for (const std::string_view line : lines) {
    const bool is_ours = trim(line).ends_with(crontab_mark(plan.installation)) ||
                         (former && trim(line).ends_with(crontab_mark(*former)));
    has_others = has_others || !is_ours;
    if (is_ours && std::ranges::count(wanted, line) == 0) {
      step.details.push_back("- " + std::string(line));
    } else {
      after.append(line).push_back('\n');
    }
  }
  for (const std::string& line : wanted) {
    if (std::ranges::count(lines, line) > 0) continue;
    after += line + '\n';
    step.details.push_back("+ " + line);
  }
  if (step.details.empty()) return true;

  if (has_others) step.title += " (backed up in your home folder)";
  step.run = [before, after, has_others] {
    if (has_others) back_up(home_directory() / ".crontab", before, after);
    if (setup::read_crontab() != before)
      throw Error("was changed by another program just now", "run the command again");
    setup::run_or_throw({.words = {"crontab", "-"}, .input = after});
  };
  plan.steps.push_back(std::move(step));
  return false;
}

// Warns of settings that are in this shell's environment, which the scheduled jobs will not have.
void warn_of_variables(Plan& plan) {
  for (const std::string& variable : all_variables()) {
    const std::string name = variable.substr(0, variable.find('='));
    if (!name.starts_with("ONEMEMORY_") || name == "ONEMEMORY_HOME" || is_kept_in_config(name)) continue;
    plan.warnings.push_back({.cause = name + " is set in this shell, but will not be for scheduled jobs",
                             .remedy = "put the setting in config.json"});
  }
}

}  // namespace

void plan_schedule(Plan& plan) {
  if (plan.skips("schedule")) return;
  const std::vector<Job> jobs = wanted_jobs(plan);
  const auto manager = setup::scheduler();
  if (!jobs.empty()) warn_of_variables(plan);
  const std::size_t first = plan.steps.size();
  plan_removing_former_units(plan);
  if (manager == Manager::kLaunchd) {
    for (const Job& job : jobs) plan_unit(plan, *manager, job);
    for (const char* name : {"sync", "backup"}) {
      if (std::ranges::count(jobs, name, &Job::name) == 0)
        plan_removing_unit(plan, {plan.installation, *manager, name});
    }
  } else if (manager) {
    setup::Words lines(jobs.size());
    std::ranges::transform(jobs, lines.begin(), [&](const Job& job) { return crontab_line(plan, job); });
    if (plan_crontab(plan, lines) && !lines.empty()) plan.kept.emplace_back("In place: the schedule");
  } else if (!jobs.empty()) {
    plan.warnings.push_back(
        {.cause = "there is no crontab command, so no schedule is installed; the hooks work without one",
         .remedy = "install cron (or cronie), and run om-init again"});
  }
  record_store(plan, first, manager ? plan.store().root() : Path());
}

void plan_undoing_schedule(Plan& plan) {
  if (plan.skips("schedule")) return;
  const std::size_t first = plan.steps.size();
  plan_removing_former_units(plan);
  for (const char* name : {"sync", "backup"})
    plan_removing_unit(plan, {plan.installation, Manager::kLaunchd, name});
  if (setup::find_program("crontab")) plan_crontab(plan, {});
  record_store(plan, first, {});
}

}  // namespace om::init
