// om-init --browser: tells each browser where the extension's host is.
#include <fmt/core.h>

#include <algorithm>

#include "common/base/os/draft.h"
#include "common/base/util/utf8.h"
#include "common/setup/install/browsers.h"
#include "tools/om-init/plan.h"
#include "tools/om-init/users_file.h"

namespace om::init {
namespace {

using setup::Browser;

// Returns the program that the browsers are to start.
Path plan_launcher(Plan& plan) {
  const setup::Words command = plan.installation.command("om-browser");
  if (command.size() == 1) return command.front();
  Path launcher = setup::host_launcher(plan.store());
  const std::string script = "#!/bin/sh\nexec " + shell_line(command) + " \"$@\"\n";
  if (read_file_if_exists(launcher) == script && setup::is_executable(launcher)) return launcher;
  plan.steps.push_back({.title = "The extension's host, for this store: " + setup::short_name(launcher),
                        .run = [launcher, script] {
                          make_directories(launcher.parent_path());
                          Draft draft(launcher);
                          draft.file().write(script);
                          if (::fchmod(draft.file().descriptor(), S_IRWXU) != 0)
                            throw SystemError(launcher, "make it executable");
                          draft.commit();
                        }});
  return launcher;
}

void plan_manifest(Plan& plan, const Browser& browser, const Path& program) {
  const UsersFile file(browser.manifest);
  const std::string text = setup::host_manifest(browser, program);
  if (file.text() == text) return plan.kept.push_back("In place: the extension's host in " + browser.title);
  file.check_writable();
  Step step{.title = browser.title + ": " + setup::short_name(file.path()) + (file.exists() ? "" : " (new)"),
            .run = [&plan, file, text] { file.write(plan, text, Backup::kNo); }};
  if (file.exists() && !plan.installation.runs(setup::registered_host(browser), "om-browser"))
    step.details.emplace_back(
        "It is set up for another store, which will no longer get this browser's chats.");
  plan.steps.push_back(std::move(step));
}

Problem sandbox_problem(const Browser& browser) {
  const std::string cause =
      fmt::format("the {} of {} cannot start the extension's host", browser.sandbox(), browser.title);
  const std::string remedy = fmt::format("install {} from a package without a sandbox", browser.title);
  if (!browser.is_firefox) return {.cause = cause, .remedy = remedy};
  return {.cause = cause + " by itself", .remedy = "allow it if your desktop asks; otherwise " + remedy};
}

// Firefox in a sandbox can ask the desktop to start a host that is registered outside it.
bool can_start_host(const Browser& browser) {
  return browser.is_used() || (browser.is_firefox && !browser.sandbox().empty());
}

}  // namespace

void plan_browser(Plan& plan) {
  if (!plan.installation.has("om-browser") || !setup::extension_folder(plan.installation))
    throw Error("om-browser or its extension is not installed", "run make install");
  std::vector<Browser> browsers = setup::all_browsers();
  for (const Browser& browser : browsers) {
    if (!browser.sandbox().empty()) plan.warnings.push_back(sandbox_problem(browser));
  }
  std::erase_if(browsers, [](const Browser& browser) { return !can_start_host(browser); });
  if (browsers.empty()) {
    throw Error("no browser was found that can start the extension's host",
                "start Chrome, Chromium, Edge, Brave or Firefox once, and run this again");
  }
  const Path program = plan_launcher(plan);
  for (const Browser& browser : browsers) {
    try {
      plan_manifest(plan, browser, program);
    } catch (const Error& error) {
      plan.refusals.push_back(error.problem());
    }
  }
}

// Leaves a manifest that another store uses, unless its program is gone.
void plan_undoing_browser(Plan& plan) {
  for (const Browser& browser : setup::all_browsers()) {
    const setup::Words host = setup::registered_host(browser);
    if (host.empty() || (!plan.installation.runs(host, "om-browser") && setup::is_executable(host.front())))
      continue;
    plan.steps.push_back({.title = browser.title + ": " + setup::short_name(browser.manifest) + " (removed)",
                          .run = [&plan, file = UsersFile(browser.manifest)] { file.remove(plan); },
                          .advice = "Remove the extension from your browser."});
  }
  const Path launcher = setup::host_launcher(plan.store());
  if (!stamp_of(launcher)) return;
  plan.steps.push_back({.title = "The extension's host: " + setup::short_name(launcher) + " (removed)",
                        .run = [launcher] { remove_file(launcher); }});
}

void print_how_to_load_extension(const Plan& plan) {
  const std::optional<Path> folder = setup::extension_folder(plan.installation);
  const auto is_registered = [&](const Browser& browser) {
    return can_start_host(browser) && stamp_of(browser.manifest);
  };
  if (!folder || std::ranges::none_of(setup::all_browsers(), is_registered)) return;
  cli::Output& out = plan.tool.output();
  out.line("\nLoad the extension from " + printable_line(folder->string()));
  out.line(
      "  Chrome, Chromium, Edge, Brave: open chrome://extensions, turn on Developer mode, choose Load "
      "unpacked.");
  out.line(
      "  Firefox, until it restarts: open about:debugging, choose This Firefox, then Load Temporary Add-on.");
}

}  // namespace om::init
