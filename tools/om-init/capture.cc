// om-init --capture: trusts the CA, keeps the proxy running, and points the browsers at it. Each step runs
// only if the previous one succeeded, because a browser cannot reach the chat sites through a proxy that it
// does not trust.
#include <fmt/core.h>
#include <netdb.h>
#include <sys/socket.h>

#include <algorithm>
#include <memory>
#include <thread>

#include "common/base/os/file.h"
#include "tools/om-init/plan.h"
#include "tools/om-init/units.h"

namespace om::init {
namespace {

using setup::Route;
using Trust = setup::Receipt::Trust;

bool is_listened_on(const Address& address) {
  addrinfo hints{};
  hints.ai_flags = AI_NUMERICHOST;
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (::getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &found) != 0)
    return false;
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owned(found, ::freeaddrinfo);
  const int descriptor = ::socket(found->ai_family, SOCK_STREAM, 0);
  if (descriptor < 0) return false;
  const File socket = File::adopt(descriptor, "a socket");
  return ::connect(socket.descriptor(), found->ai_addr, found->ai_addrlen) == 0;
}

// A browser that finds no PAC file does not ask again for some time.
void give_time_to_start(const Address& address) {
  for (int tries = 0; tries < 20 && !is_listened_on(address); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
}

void change_trust(Plan& plan, const char* flag, Trust afterwards) {
  if (!setup::run_attended(plan.installation.command("om-capture", {flag, "--yes"}))) {
    throw Error(fmt::format("om-capture {} failed", flag), "fix what it reports, and run this command again");
  }
  plan.receipt.trust = afterwards;
  plan.save_receipt();
}

// If the user had already trusted the CA, this records nothing, so --undo leaves that trust.
void plan_trust(Plan& plan) {
  if (plan.receipt.trust != Trust::kTried && !trusted_by(plan.installation).empty()) {
    plan.kept.emplace_back("In place: trust in the CA");
    return;
  }
  plan.steps.push_back(
      {.title = "Trust in this store's CA",
       .details =
           {"Browsers and the system will trust it, for the AI sites only; sudo may ask for your password.",
            "$ " + plan.installation.script("om-capture", {"--trust", "--yes"})},
       .run =
           [&plan] {
             plan.receipt.trust = Trust::kTried;
             plan.save_receipt();
             change_trust(plan, "--trust", Trust::kGiven);
           },
       .advice = "Restart any browser that is open."});
}

void plan_service(Plan& plan, setup::Manager manager, bool restart) {
  const setup::Installation& tools = plan.installation;
  const std::vector<setup::FoundJob> jobs = find_jobs(tools);
  if (const setup::FoundJob* same = job_running(jobs, tools, "om-capture");
      same != nullptr && !same->is_by_init) {
    return plan.kept.push_back(
        fmt::format("In place: your own {} job for om-capture", name_of(same->manager)));
  }
  plan_unit(plan, manager,
            {.name = "capture",
             .description = "record chats in the browser",
             .script = tools.script("om-capture") + " | " + tools.script("om-score", {"--quiet"})},
            restart);
}

void set_routes(const std::vector<Route>& routes) {
  for (const Route& route : routes) {
    for (const setup::Words& command : commands_for(route)) setup::run_or_throw({.words = command});
  }
}

std::vector<std::string> describe_routes(const std::vector<Route>& routes) {
  std::vector<std::string> lines;
  for (const Route& route : routes) {
    for (const setup::Words& command : commands_for(route))
      lines.push_back("$ " + setup::shell_line(command));
  }
  return lines;
}

void plan_routes(Plan& plan, const Address& address) {
  const std::string pac = setup::pac_url(address);
  const std::vector<Route> routes = setup::read_routes();
  if (routes.empty()) {
    return plan.warnings.push_back(
        {.cause = "neither networksetup nor GNOME's gsettings is here, so browsers are not sent to the proxy",
         .remedy = "give your browser this address for automatic proxy configuration: " + pac});
  }
  std::vector<Route> earlier = plan.receipt.earlier_routes;
  std::vector<Route> wanted;
  for (const Route& route : routes) {
    if (route.leads_to(pac)) continue;
    wanted.push_back({route.service, pac, "auto"});
    if (!plan.receipt.pac.empty() && route.url == plan.receipt.pac)
      continue;  // Our own setting, with another port or turned off.
    std::erase_if(earlier, [&](const Route& each) { return each.service == route.service; });
    earlier.push_back(route);
    if (route.mode != "none" && !plan.tool.config().text("capture.upstream_proxy")) {
      plan.warnings.push_back(
          {.cause = route.title() + " uses another proxy, which this takes the place of until om-init --undo",
           .remedy = "if your network needs it, set capture.upstream_proxy first"});
    }
  }
  if (wanted.empty()) {
    plan.kept.emplace_back("In place: the proxy setting");
    return;
  }
  plan.steps.push_back({.title = "The system's proxy setting",
                        .details = describe_routes(wanted),
                        .run = [&plan, address, pac, earlier, wanted] {
                          plan.receipt.pac = pac;
                          plan.receipt.earlier_routes = earlier;
                          plan.save_receipt();
                          give_time_to_start(address);
                          set_routes(wanted);
                        }});
}

// Restores the proxy settings, except those that the user has changed since.
void plan_undoing_routes(Plan& plan) {
  if (plan.receipt.pac.empty()) return;
  const std::vector<Route> routes = setup::read_routes();
  if (routes.empty()) {
    throw Error("the proxy setting cannot be restored: neither networksetup nor gsettings is here",
                "run this in your desktop session");
  }
  std::vector<Route> restored;
  for (const Route& earlier : plan.receipt.earlier_routes) {
    const auto current = std::ranges::find(routes, earlier.service, &Route::service);
    if (current == routes.end() || current->url != plan.receipt.pac) continue;
    restored.push_back(
        {earlier.service, earlier.url, current->mode == "auto" ? earlier.mode : current->mode});
  }
  plan.steps.push_back({.title = "The system's proxy setting, as it was",
                        .details = describe_routes(restored),
                        .run = [&plan, restored] {
                          set_routes(restored);
                          plan.receipt.pac.clear();
                          plan.receipt.earlier_routes.clear();
                          plan.save_receipt();
                        }});
}

// Makes each step that `add` adds depend on the previous one. If `add` throws, its steps are dropped.
template <typename Add>
void plan_chain(Plan& plan, const Add& add) {
  const std::size_t first = plan.steps.size();
  try {
    add();
  } catch (const Error&) {
    plan.steps.resize(first);
    throw;
  }
  for (std::size_t at = first + 1; at < plan.steps.size(); ++at) plan.steps[at].needs_previous = true;
}

}  // namespace

void plan_capture(Plan& plan) {
  const auto manager = setup::service_manager();
  if (!manager || !plan.installation.has("om-capture")) {
    throw Error(manager ? "om-capture is not installed"
                        : "neither systemd nor launchd is here to keep om-capture running",
                "see om-capture(1) for how to set it up by hand");
  }
  const Address address = setup::configured_address(plan.tool.config());
  if (address.port == 0) plan.tool.config().refuse("capture.listen", "an address with a fixed port");
  const auto running = setup::running_address(plan.store());
  // Otherwise the system would fetch its proxy settings from an unrelated program.
  if (running != address && is_listened_on(address)) {
    throw Error({.file = address.text(),
                 .cause = "another program listens there",
                 .remedy = "set capture.listen to a free port, such as 127.0.0.1:8081"});
  }
  plan_chain(plan, [&] {
    plan_trust(plan);
    plan_service(plan, *manager, running && running != address);
    plan_routes(plan, address);
  });
}

void plan_undoing_capture(Plan& plan) {
  plan_chain(plan, [&] {
    plan_undoing_routes(plan);
    for (const auto manager : {setup::Manager::kLaunchd, setup::Manager::kSystemd})
      plan_removing_unit(plan, {plan.installation, manager, "capture"});
    if (plan.receipt.trust == Trust::kUntouched) return;
    plan.steps.push_back({.title = "Trust in this store's CA, taken back",
                          .details = {"$ " + plan.installation.script("om-capture", {"--untrust", "--yes"})},
                          .run = [&plan] { change_trust(plan, "--untrust", Trust::kUntouched); }});
  });
}

}  // namespace om::init
