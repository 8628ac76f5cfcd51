#include "tools/om-capture/setup/trust.h"

#include <unistd.h>

#include <algorithm>

#include "common/base/os/files.h"
#include "common/base/os/process.h"
#include "common/base/util/shell.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/cli/question.h"
#include "common/store/files/capture_files.h"
#include "tools/om-capture/setup/authority.h"
#include "tools/om-capture/setup/roots.h"

namespace om::capture {
namespace {

using Argv = TrustStep::Command;

bool has_database(const Path& folder) { return stamp_of(folder / "cert9.db").has_value(); }

TrustStep database_step(const TrustPlan& plan, std::string title, const Path& folder) {
  const std::string database = "sql:" + folder.string();
  TrustStep step{.title = std::move(title)};
  if (!plan.adds) {
    step.precondition = {"certutil", "-d", database, "-L", "-n", plan.name};
    step.commands = {{"certutil", "-d", database, "-D", "-n", plan.name}};
    return step;
  }
  if (!has_database(folder)) {
    step.commands = {{"mkdir", "-p", "-m", "700", folder},
                     {"certutil", "-d", database, "-N", "--empty-password"}};
  }
  step.commands.push_back(
      {"certutil", "-d", database, "-A", "-t", "C,,", "-n", plan.name, "-i", plan.certificate});
  return step;
}

void add_chrome_steps(const TrustPlan& plan, std::vector<TrustStep>& steps) {
  const std::string title = "Chrome, Chromium, Edge and Brave";
  if (plan.is_macos)
    return steps.push_back({.title = title, .advice = "They follow the keychain, as Safari does."});
  // Chrome prefers ~/.pki if it exists, so creating it would hide the database that newer versions use.
  const Path newer = plan.home / ".local/share/pki/nssdb";
  const Path usual = plan.home / ".pki/nssdb";
  if (has_database(newer)) steps.push_back(database_step(plan, title, newer));
  if (has_database(usual) || (plan.adds && (!has_database(newer) || stamp_of(usual)))) {
    steps.push_back(database_step(plan, title, usual));
  }
  for (const char* box :
       {"snap/chromium/current", ".var/app/org.chromium.Chromium", ".var/app/com.google.Chrome"}) {
    for (const char* inside : {".pki/nssdb", ".local/share/pki/nssdb", "data/pki/nssdb"}) {
      const Path folder = plan.home / box / inside;
      if (has_database(folder)) steps.push_back(database_step(plan, "Chrome in a sandbox", folder));
    }
  }
}

void add_firefox_steps(const TrustPlan& plan, std::vector<TrustStep>& steps) {
  const std::size_t before = steps.size();
  for (const char* profiles :
       {".mozilla/firefox", ".config/mozilla/firefox", "snap/firefox/common/.mozilla/firefox",
        ".var/app/org.mozilla.firefox/.mozilla/firefox", "Library/Application Support/Firefox/Profiles"}) {
    for (const std::string& name : list_directory(plan.home / profiles)) {
      const Path folder = plan.home / profiles / name;
      if (std::filesystem::is_directory(folder) && has_database(folder)) {
        steps.push_back(database_step(plan, "Firefox, profile " + name, folder));
      }
    }
  }
  if (steps.size() == before) {
    steps.push_back({.title = "Firefox",
                     .advice = "No profile was found. Its authorities are under Settings, Certificates."});
  }
}

std::vector<Argv> macos_commands(const TrustPlan& plan) {
  const std::string keychain = "/Library/Keychains/System.keychain";
  if (plan.adds)
    return {{"security", "add-trusted-cert", "-d", "-r", "trustRoot", "-p", "ssl", "-k", keychain,
             plan.certificate}};
  return {{"security", "remove-trusted-cert", "-d", plan.certificate},
          {"security", "delete-certificate", "-c", plan.name, keychain}};
}

std::vector<Argv> linux_commands(const TrustPlan& plan) {
  // Test for Fedora and Arch, because Debian's command is in /usr/sbin, which a user's PATH may lack.
  if (process::find_program("update-ca-trust"))
    return {{"trust", "anchor", plan.adds ? "--store" : "--remove", plan.certificate}};
  std::string copy = "/usr/local/share/ca-certificates/" + to_lower(plan.name) + ".crt";
  std::ranges::replace(copy, ' ', '-');
  if (plan.adds) return {{"install", "-m", "644", plan.certificate, copy}, {"update-ca-certificates"}};
  return {{"rm", "-f", copy}, {"update-ca-certificates", "--fresh"}};
}

std::string command_line(const Argv& command) { return printable_line(shell_line(command)); }

Argv installed(Argv command) {
  if (process::find_program(command[0])) return command;
  throw Error("cannot run " + command[0],
              command[0] == "certutil" ? "install libnss3-tools (apt), nss-tools (dnf) or nss (Homebrew)"
                                       : "run the commands of that step by hand, as root");
}

bool succeeds(const Argv& command) {
  return process::find_program(command[0]) && process::run_to_end({.words = command}).ok();
}

void run_step(const TrustStep& step) {
  if (!step.precondition.empty() && !succeeds(installed(step.precondition))) return;
  for (const Argv& command : step.commands) {
    if (!process::run_attended(installed(command)))
      throw Error("this failed: " + command_line(command), "fix what it reports, and try again");
  }
}

bool system_trusts(const TrustPlan& plan) {
  if (plan.is_macos) return succeeds({"security", "verify-cert", "-l", "-L", "-c", plan.certificate});
  return std::ranges::includes(system_roots(), certificates_in(read_file(plan.certificate)));
}

TrustPlan plan_for(const Store& store, bool adds) {
  return {.adds = adds,
          .is_root = ::geteuid() == 0,
          .home = home_directory(),
          .certificate = std::filesystem::absolute(ca_certificate_path(store)),
          .name = authority_name(store)};
}

}  // namespace

std::vector<TrustStep> trust_steps(const TrustPlan& plan) {
  std::vector<TrustStep> steps;
  add_chrome_steps(plan, steps);
  add_firefox_steps(plan, steps);
  TrustStep system{
      .title = plan.is_macos ? "macOS: the system's keychain" : "Linux: the system's roots, for desktop apps",
      .commands = plan.is_macos ? macos_commands(plan) : linux_commands(plan)};
  for (Argv& command : system.commands) {
    if (!plan.is_root) command.insert(command.begin(), "sudo");
  }
  steps.push_back(std::move(system));
  if (!plan.is_macos)
    steps.push_back({.title = "macOS (not this system)",
                     .advice = "There it is: sudo " + command_line(macos_commands(plan)[0])});
  return steps;
}

std::vector<std::string> trusted_by(const Store& store) {
  const TrustPlan plan = plan_for(store, false);
  std::vector<std::string> titles;
  if (plan.name.empty()) return titles;
  for (const TrustStep& step : trust_steps(plan)) {
    if (!step.precondition.empty() && succeeds(step.precondition)) titles.push_back(step.title);
  }
  if (system_trusts(plan)) titles.emplace_back("The system");
  return titles;
}

void change_trust(cli::Tool& tool, bool adds, bool agreed) {
  cli::Output& output = tool.output();
  const TrustPlan plan = plan_for(tool.store(), adds);
  if (plan.name.empty()) return output.line("This store has no CA, so there is nothing to take out.");
  const std::vector<TrustStep> steps = trust_steps(plan);
  output.line(printable_line(adds ? "These steps make programs trust \"" + plan.name +
                                        "\", which can vouch for AI hosts only."
                                  : "These steps take \"" + plan.name + "\" out of the trust stores."));
  for (const TrustStep& step : steps) {
    output.line("\n" + printable_line(step.title));
    for (const Argv& command : step.commands) output.line("  $ " + command_line(command));
    if (!step.advice.empty()) output.line("  " + step.advice);
  }
  output.line("");
  if (!agreed && !cli::user_agrees(output, "Run these commands?"))
    return output.line("Nothing was changed. With --yes there is no question.");
  output.flush();
  for (const TrustStep& step : steps) {
    try {
      run_step(step);
    } catch (const Error& error) {
      tool.diagnostics().error(error.at(step.title));
    }
  }
  if (!tool.diagnostics().failed()) output.line("Done. Restart any browser that is open.");
}

}  // namespace om::capture
