#include "tools/om-init/units.h"

#include <fmt/core.h>

#include <chrono>
#include <thread>

#include "common/base/util/strings.h"
#include "common/setup/install/clients.h"
#include "tools/om-init/users_file.h"

namespace om::init {
namespace {

using setup::Manager;
using setup::Unit;
using setup::Words;

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char c : text)
    escaped += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string(1, c);
  return escaped;
}

std::string launchd_timing(const Job& job) {
  if (job.every_minutes)
    return fmt::format("<key>StartInterval</key>\n  <integer>{}</integer>", *job.every_minutes * 60);
  if (!job.daily_at_hour) return "<key>KeepAlive</key>\n  <true/>";
  return fmt::format(R"(<key>StartCalendarInterval</key>
  <dict>
    <key>Hour</key>
    <integer>{}</integer>
    <key>Minute</key>
    <integer>0</integer>
  </dict>)",
                     *job.daily_at_hour);
}

std::string launchd_plist(const Unit& unit, const Job& job) {
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- {}: {}. -->
<plist version="1.0">
<dict>
  <key>Label</key>
  <string>{}</string>
  <key>ProgramArguments</key>
  <array>
    <string>/bin/sh</string>
    <string>-c</string>
    <string>{}</string>
  </array>
  {}
</dict>
</plist>
)",
                     setup::kUnitMark, job.description, unit.name, xml_text(script_with_variables(job)),
                     launchd_timing(job));
}

std::string systemd_service(const Job& job) {
  std::string script;
  for (const char c : script_with_variables(job)) {
    if (c == '\\' || c == '"') script += '\\';
    if (c == '%' || c == '$') script += c;
    script += c;
  }
  return fmt::format(R"(# {}.
[Unit]
Description=OneMemory: {}

[Service]
ExecStart=/bin/sh -c "{}"
Restart=always
RestartSec=5

[Install]
WantedBy=default.target
)",
                     setup::kUnitMark, job.description, script);
}

void unload(const Unit& unit) {
  if (unit.manager == Manager::kSystemd) {
    setup::run({.words = {"systemctl", "--user", "disable", "--now", unit.name}});
  } else {
    setup::run({.words = {"launchctl", "bootout", setup::launchd_domain() + "/" + unit.name}});
  }
}

std::vector<Words> loading_commands(const Unit& unit) {
  if (unit.manager == Manager::kLaunchd)
    return {{"launchctl", "bootstrap", setup::launchd_domain(), unit.file}};
  return {{"systemctl", "--user", "daemon-reload"},
          {"systemctl", "--user", "enable", unit.name},
          unit.restart_command()};
}

void load(const Unit& unit) {
  if (unit.manager == Manager::kLaunchd && unit.is_loaded()) {
    // launchd refuses to load a job twice, and unloading one takes a moment.
    unload(unit);
    for (int tries = 0; tries < 10 && unit.is_loaded(); ++tries)
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  for (const Words& command : loading_commands(unit)) setup::run_or_throw({.words = command});
}

}  // namespace

std::string script_with_variables(const Job& job) {
  std::string script = "export";
  Words names = setup::folder_variables();
  names.insert(names.begin(), "HOME");
  for (const std::string& name : names) {
    if (const auto value = environment(name))
      script += fmt::format(" {}={}", name, setup::shell_line({*value}));
  }
  if (contains(script, "\n"))
    throw Error("a variable that names an assistant's folder holds a line break", "unset it");
  return script + "; " + job.script;
}

void plan_unit(Plan& plan, Manager manager, const Job& job, bool restart) {
  const Unit unit(plan.installation, manager, job.name);
  const UsersFile file(unit.file);
  const std::string text = manager == Manager::kLaunchd ? launchd_plist(unit, job) : systemd_service(job);
  if (file.exists() && !contains(file.text(), setup::kUnitMark)) {
    throw Error({.file = unit.file,
                 .cause = "is not om-init's, and is left as it is",
                 .remedy = "move it away, and run om-init again"});
  }
  if (file.text() == text && !restart && unit.is_loaded())
    return plan.kept.push_back("In place: " + unit.name);
  file.check_writable();

  Step step{.title = fmt::format("{}: {}", name_of(manager), setup::short_name(unit.file)),
            .details = {job.description + ": " + job.script}};
  for (const Words& command : loading_commands(unit))
    step.details.push_back("$ " + setup::shell_line(command));
  step.run = [&plan, unit, file, text] {
    if (file.text() != text) file.write(plan, text, Backup::kYes);
    load(unit);
  };
  plan.steps.push_back(std::move(step));
}

void plan_removing_unit(Plan& plan, const Unit& unit) {
  const UsersFile file(unit.file);
  if (!contains(file.text(), setup::kUnitMark)) return;
  plan.steps.push_back({.title = fmt::format("{}: {} (stopped and removed)", name_of(unit.manager),
                                             setup::short_name(unit.file)),
                        .run = [&plan, unit, file] {
                          unload(unit);
                          file.remove(plan);
                          if (unit.manager == Manager::kSystemd)
                            setup::run({.words = {"systemctl", "--user", "daemon-reload"}});
                        }});
}

}  // namespace om::init
