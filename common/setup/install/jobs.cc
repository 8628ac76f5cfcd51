#include "common/setup/install/jobs.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"

namespace om::setup {
namespace {

constexpr std::string_view kCrontabMark = "# om-init ";

Path folder_of_units(Manager manager) {
  if (manager == Manager::kLaunchd) return home_directory() / "Library/LaunchAgents";
  return Path(environment("XDG_CONFIG_HOME").value_or(home_directory() / ".config")) / "systemd/user";
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

// Returns the words of the script that a unit runs, with the file's escapes decoded.
Words words_of_unit(Manager manager, const std::string& text) {
  if (manager == Manager::kLaunchd) {
    const std::size_t begin = std::min(text.find("<array>"), text.size());
    const std::string array = text.substr(begin, text.find("</array>") - begin);
    std::string script = replaced(replaced(array, "<string>", " "), "</string>", " ");
    for (const auto& [entity, character] : {std::pair{"&lt;", "<"}, {"&gt;", ">"}, {"&amp;", "&"}}) {
      script = replaced(script, entity, character);
    }
    return shell_words(script);
  }
  Words words;
  for (std::string_view line : split(text, '\n')) {
    if (!consume(line, "ExecStart=")) continue;
    const Words outer = shell_words(replaced(replaced(std::string(line), "%%", "%"), "$$", "$"));
    const Words inner = outer.size() > 2 && outer[1] == "-c" ? shell_words(outer[2]) : outer;
    words.insert(words.end(), inner.begin(), inner.end());
  }
  return words;
}

void find_units(Manager manager, std::vector<FoundJob>& jobs) {
  for (const std::string& name : list_directory(folder_of_units(manager))) {
    const Path file = folder_of_units(manager) / name;
    const bool is_unit = name.ends_with(manager == Manager::kLaunchd ? ".plist" : ".service");
    if (!is_unit || ::access(file.c_str(), R_OK) != 0 || !std::filesystem::is_regular_file(file)) continue;
    const std::string text = read_file(file);
    jobs.push_back({manager, words_of_unit(manager, text), file, contains(text, kUnitMark)});
  }
}

// Whether the script runs om-parse without a path, followed by om-score.
bool stores_what_is_new(const Words& words) {
  // The "2" is what is left of "2>log".
  const Words before_a_value{"--store", "--source", "--profile", "--interval", "2"};
  bool reads_usual_places = false;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const Path program = Path(words[at]).filename();
    if (program == "om-score" && reads_usual_places) return true;
    if (std::ranges::count(before_a_value, words[at]) > 0) {
      ++at;
    } else if (!words[at].starts_with("--") && !contains(words[at], "=")) {
      reads_usual_places = program == "om-parse";
    }
  }
  return false;
}

}  // namespace

std::string_view name_of(Manager manager) {
  return manager == Manager::kCron ? "cron" : manager == Manager::kLaunchd ? "launchd" : "systemd";
}

std::optional<Manager> scheduler() {
  if (find_program("launchctl")) return Manager::kLaunchd;
  return find_program("crontab") ? std::optional(Manager::kCron) : std::nullopt;
}

std::optional<Manager> service_manager() {
  if (find_program("launchctl")) return Manager::kLaunchd;
  return find_program("systemctl") ? std::optional(Manager::kSystemd) : std::nullopt;
}

Schedule Schedule::of(const Config& config) {
  const auto within = [](std::optional<double> number, int otherwise, double most) {
    return number >= 0 ? static_cast<int>(std::min(*number, most)) : otherwise;
  };
  const Schedule usual;
  return {within(config.number("schedule.every_minutes"), usual.every_minutes, 60),
          config.flag("schedule.backup").value_or(usual.backs_up),
          within(config.number("schedule.backup_hour"), usual.backup_hour, 23)};
}

std::string read_crontab() {
  const Ended ended = run({.words = {"crontab", "-l"}});
  if (ended.ok()) return ended.out;
  // BusyBox says "No such file".
  const bool has_none = contains(ended.err, "no crontab") || contains(ended.err, "No such file") ||
                        (ended.status == 1 && ended.err.empty());
  if (has_none && ended.out.empty()) return "";
  throw Error("crontab -l failed: " + abbreviate(squeeze(ended.err), 300),
              "fix what it reports, and try again");
}

std::string crontab_mark(const Installation& installation) {
  return std::string(kCrontabMark) + installation.tag();
}

std::string launchd_domain() { return fmt::format("gui/{}", ::getuid()); }

Unit::Unit(const Installation& installation, Manager its_manager, std::string_view job)
    : manager(its_manager) {
  const std::string suffix = installation.is_default_store() ? "" : "-" + installation.tag();
  name = manager == Manager::kLaunchd ? fmt::format("onememory.{}{}", job, suffix)
                                      : fmt::format("onememory-{}{}.service", job, suffix);
  file = folder_of_units(manager) / (manager == Manager::kLaunchd ? name + ".plist" : name);
}

bool Unit::is_loaded() const {
  return run({.words = manager == Manager::kLaunchd
                           ? Words{"launchctl", "print", launchd_domain() + "/" + name}
                           : Words{"systemctl", "--user", "is-enabled", name}})
      .ok();
}

Words Unit::restart_command() const {
  if (manager == Manager::kLaunchd) return {"launchctl", "kickstart", "-k", launchd_domain() + "/" + name};
  return {"systemctl", "--user", "restart", name};
}

std::vector<FoundJob> find_jobs(const Installation& installation) {
  std::vector<FoundJob> jobs;
  const std::string crontab = find_program("crontab") ? read_crontab() : "";
  for (const std::string_view line : split(crontab, '\n')) {
    const bool is_by_init = trim(line).ends_with(crontab_mark(installation));
    if (trim(line).starts_with('#') || (!is_by_init && contains(line, kCrontabMark))) continue;
    jobs.push_back({.words = shell_words(replaced(std::string(line), "\\%", "%")), .is_by_init = is_by_init});
  }
  find_units(Manager::kLaunchd, jobs);
  find_units(Manager::kSystemd, jobs);
  std::ranges::stable_sort(jobs, {}, &FoundJob::is_by_init);
  return jobs;
}

const FoundJob* job_running(const std::vector<FoundJob>& jobs, const Installation& installation,
                            std::string_view tool) {
  const auto found = std::ranges::find_if(jobs, [&](const FoundJob& job) {
    return installation.runs(job.words, tool) && (tool != "om-parse" || stores_what_is_new(job.words)) &&
           (tool != "om-export" || std::ranges::count(job.words, "--backup") > 0);
  });
  return found == jobs.end() ? nullptr : &*found;
}

}  // namespace om::setup
