// Checks that the schedule and the assistants are set up, by om-init or by hand, and that they really run.
#include <fmt/core.h>

#include <algorithm>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"
#include "common/memory/export/backups.h"
#include "common/setup/health/examination.h"
#include "common/setup/install/plugin.h"
#include "common/setup/install/trusted_folders.h"
#include "common/store/project/project.h"

namespace om::health {
namespace {

// Reports a command whose tool no longer exists, as after an upgrade or a move. Returns whether it did.
bool report_missing_tool(Examination& exam, const std::string& subject, std::string_view who,
                         const setup::Words& words) {
  const auto missing = setup::missing_tool(words);
  if (!missing) return false;
  exam.problem({subject,
                fmt::format("{} runs tools in {}, where they no longer are", who,
                            Path(*missing).parent_path().native()),
                exam.advice("om-init")});
  return true;
}

// Returns null if om-init has added nothing to the file.
const setup::Addition* addition_to(const Examination& exam, const Path& file) {
  const auto found = exam.receipt.additions.find(file);
  return found == exam.receipt.additions.end() ? nullptr : &found->second;
}

void examine_server(Examination& exam, const setup::Client& client, Assistant& assistant) {
  const std::string subject = "assistant." + client.name;
  const std::string settings = read_file_if_exists(client.servers.file).value_or("");
  const setup::Addition* addition = addition_to(exam, client.servers.file);
  for (const setup::Server& server : servers_in(client.servers, settings)) {
    if (!exam.installation.runs(server.command, "om-mcp")) continue;
    assistant.has_mcp = true;
    report_missing_tool(exam, subject, client.title, server.command);
    if (addition != nullptr && addition->server == server &&
        is_trusted(client.servers, settings, server.name))
      exam.problem(
          {subject, client.title + " may change your memory without asking", exam.advice("om-init")});
  }
  if (const Path here = working_directory(); assistant.has_mcp && !trusts_folder(client, here)) {
    exam.note({subject,
               fmt::format("{} has no memory in {}, which it does not trust", client.title,
                           setup::short_name(here)),
               client.programs.front(), "trust the folder when it asks, or with /permissions"});
  }
  if (assistant.has_mcp) return;
  if (addition != nullptr && addition->server) {
    exam.problem({subject, client.title + " has lost its entry for om-mcp", exam.advice("om-init")});
  } else {
    exam.note(
        {subject, client.title + " is installed, but has no access to the memory", exam.advice("om-init")});
  }
}

std::optional<Time> last_fired(const Examination& exam, const setup::Client& client,
                               const std::string& event) {
  return parse_time(
      trim(read_file_if_exists(exam.store.local() / "hooks" / (client.name + '.' + event)).value_or("")));
}

// Reports hooks that do not run. The evidence is a turn that is newer than both their installation in `file`
// and their last run.
void examine_firing(Examination& exam, const setup::Client& client, const Assistant& assistant,
                    const Path& file) {
  std::optional<Time> fired;
  for (const auto& [event, time] : assistant.hooks) fired = std::max(fired, time);
  const setup::Addition* addition = addition_to(exam, file);
  const Time installed = addition != nullptr ? addition->time : modified(stamp_of(file).value_or(Stamp{}));
  const Time since = fired ? *fired + std::chrono::hours(1) : Time();
  const auto activity = exam.activity.find(client.name);
  // The turns may be those of an editor's extension of the same name, which has no hooks.
  const bool shares_source = std::ranges::any_of(setup::all_clients(), [&](const setup::Client& other) {
    return other.name == client.name && !other.can_recall() && other.is_installed();
  });
  const bool was_used = activity != exam.activity.end() && !shares_source &&
                        activity->second.last_here > std::max(since, installed);

  const std::string subject = "assistant." + client.name;
  const std::string program = client.programs.empty() ? "" : client.programs.front();
  const std::string& approval = client.hooks.approval;
  if (was_used && assistant.has_plugin) {
    exam.problem({subject, client.title + " has been used without running our plugin", program,
                  "restart it, and check that plugins are not turned off"});
  } else if (was_used) {
    exam.problem({subject, client.title + " has been used without running its hooks", program,
                  approval.empty()
                      ? "restart it, and check that it lists our hooks and that hooks are not turned off"
                      : approval});
  } else if (!fired && !approval.empty()) {
    exam.note({subject, "the hooks of " + client.title + " have not run yet", program, approval});
  }
}

void examine_plugin(Examination& exam, const setup::Client& client, Assistant& assistant) {
  const std::string subject = "assistant." + client.name;
  const Path file = plugin_file(client, exam.installation, exam.receipt);
  const setup::Words command = setup::plugin_command(read_file_if_exists(file).value_or(""));
  assistant.has_plugin = exam.installation.runs(command, "om-grep");
  if (assistant.has_plugin) {
    for (const char* event : {"UserPromptSubmit", "PostToolUseFailure", "Stop"})
      assistant.hooks[event] = last_fired(exam, client, event);
    if (!report_missing_tool(exam, subject, client.title, command))
      examine_firing(exam, client, assistant, file);
  } else if (addition_to(exam, file) != nullptr) {
    exam.problem({subject, client.title + " has lost our plugin", exam.advice("om-init")});
  }
}

void examine_hooks(Examination& exam, const setup::Client& client, Assistant& assistant) {
  const std::string subject = "assistant." + client.name;
  bool is_broken = false;
  for (const setup::Hook& hook :
       hooks_in(setup::settings_in(read_file_if_exists(client.hooks.file).value_or("")))) {
    const setup::Words words = setup::shell_words(hook.command);
    if (!exam.installation.runs(words, "om-grep") && !exam.installation.runs(words, "om-parse")) continue;
    assistant.hooks[hook.event] = last_fired(exam, client, hook.event);
    is_broken = report_missing_tool(exam, subject, client.title, words) || is_broken;
  }
  if (const setup::Addition* addition = addition_to(exam, client.hooks.file)) {
    setup::Words lost;
    for (const auto& [event, command] : addition->hooks) {
      if (!assistant.hooks.contains(event)) lost.push_back(event);
    }
    if (!lost.empty()) {
      return exam.problem({subject,
                           fmt::format("{} has lost its hook for {}", client.title, join(lost, ", ")),
                           exam.advice("om-init")});
    }
  }
  if (!is_broken && !assistant.hooks.empty()) examine_firing(exam, client, assistant, client.hooks.file);
}

}  // namespace

void examine_schedule(Examination& exam) {
  exam.jobs = find_jobs(exam.installation);
  const setup::FoundJob* job = job_running(exam.jobs, exam.installation, "om-parse");
  if (job == nullptr) {
    if (setup::Schedule::of(exam.config).every_minutes == 0) return;
    return exam.problem(
        {"schedule", "there is no schedule, so nothing reads new chats by itself", exam.advice("om-init"),
         setup::scheduler() ? "" : "install cron first; or, to do without, set schedule.every_minutes to 0"});
  }
  if (job->is_by_init && job->manager == setup::Manager::kLaunchd && setup::scheduler() == job->manager &&
      !setup::Unit(exam.installation, job->manager, "sync").is_loaded()) {
    return exam.problem({"schedule", "launchd has not loaded the schedule", exam.advice("om-init")});
  }
  exam.report.schedule.manager = name_of(job->manager);
  if (job->is_by_init) {
    report_missing_tool(exam, "schedule", "the schedule", job->words);
  } else if (const auto missing = setup::missing_tool(job->words)) {
    exam.problem({"schedule", "the schedule runs " + *missing + ", which is not there",
                  job->file.empty() ? "crontab -e" : "${EDITOR:-vi} " + setup::shell_line({job->file})});
  }
}

void examine_backups(Examination& exam) {
  Schedule& schedule = exam.report.schedule;
  const setup::FoundJob* job = job_running(exam.jobs, exam.installation, "om-export");
  schedule.backs_up = job != nullptr;
  const std::vector<memory::Backup> backups =
      memory::list_backups(memory::backup_directory(exam.store, exam.config));
  if (!backups.empty()) schedule.last_backup = backups.back().time;
  if (!schedule.backs_up || exam.report.turns == 0) return;

  const std::string command = exam.advice("om-export", {"--backup"});
  const auto failure = std::find_if(exam.log.rbegin(), exam.log.rend(), [](const cli::LogEntry& entry) {
    return entry.tool == "om-export" && entry.severity == Severity::kError;
  });
  Time installed = exam.report.time;
  for (const auto& [file, addition] : exam.receipt.additions) installed = std::min(installed, addition.time);
  if (!schedule.last_backup && failure != exam.log.rend()) {
    exam.problem(
        {"backup", "no backup has been made: " + failure->problem.cause, command, failure->problem.remedy});
  } else if (exam.report.time - schedule.last_backup.value_or(installed) > std::chrono::weeks(1)) {
    exam.problem({"backup",
                  schedule.last_backup ? "the last backup is " + exam.ago(*schedule.last_backup) + " old"
                                       : "no backup has been made",
                  command, "then run om-init, whose schedule makes up for a backup that was missed"});
  }
}

void examine_assistants(Examination& exam) {
  for (const setup::Client& client : setup::all_clients()) {
    if (!client.is_installed()) continue;
    Assistant& assistant = exam.report.assistants.emplace_back(
        Assistant{.name = client.name, .title = client.title, .can_recall = client.can_recall()});
    const auto attempt = [&](const Path& file, const auto& part) {
      try {
        if (!file.empty()) part(exam, client, assistant);
      } catch (const Error& error) {
        exam.problem_in_file("assistant." + client.name, setup::in_file(error, file));
      }
    };
    attempt(client.servers.file, examine_server);
    attempt(client.hooks.file, examine_hooks);
    attempt(client.plugin.folder, examine_plugin);
  }
}

}  // namespace om::health
