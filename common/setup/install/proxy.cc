#include "common/setup/install/proxy.h"

#include "common/base/os/files.h"
#include "common/base/util/strings.h"
#include "common/store/files/capture_files.h"
#include "common/wire/services.h"

namespace om::setup {
namespace {

constexpr const char* kGnomeProxy = "org.gnome.system.proxy";

// GVariant quotes a string much as a shell does, but a backslash escapes within either kind of quotes.
std::optional<std::string> gnome_setting(const char* key) {
  const Ended ended = run({.words = {"gsettings", "get", kGnomeProxy, key}});
  if (!ended.ok()) return std::nullopt;
  std::string_view quoted = trim(ended.out);
  if (quoted.starts_with('\'') || quoted.starts_with('"')) quoted = quoted.substr(1, quoted.size() - 2);
  std::string text;
  for (std::size_t at = 0; at < quoted.size(); ++at) {
    if (quoted[at] == '\\' && at + 1 < quoted.size()) ++at;
    text += quoted[at];
  }
  return text;
}

// Quotes `text` for gsettings, unless it is a plain word.
std::string gnome_string(std::string_view text) {
  if (!text.empty() && is_alpha(text.front()) && text.find_first_of("'\"\\ ") == std::string_view::npos)
    return std::string(text);
  std::string quoted = "'";
  for (const char c : text) quoted.append(c == '\'' || c == '\\' ? "\\" : "").push_back(c);
  return quoted + "'";
}

Route route_of_service(std::string_view service) {
  Route route{.service = std::string(service), .mode = "none"};
  const std::string answer = run_or_throw({.words = {"networksetup", "-getautoproxyurl", route.service}});
  for (std::string_view line : split(answer, '\n')) {
    if (consume(line, "URL:") && trim(line) != "(null)") route.url = trim(line);
    if (trim(line) == "Enabled: Yes") route.mode = "auto";
  }
  return route;
}

}  // namespace

Address configured_address(const Config& config) {
  auto address = Address::parse(config.text("capture.listen").value_or("127.0.0.1:8080"));
  if (!address || !is_loopback(address->host)) {
    config.refuse("capture.listen", "a loopback address and a port, such as 127.0.0.1:8080");
  }
  if (address->host == "localhost") address->host = "127.0.0.1";
  return *address;
}

std::optional<Address> running_address(const Store& store) {
  return Address::parse(capture::running_address(store));
}

std::string pac_url(const Address& address) { return "http://" + address.text() + "/proxy.pac"; }

Words trusted_by(const Installation& installation) {
  if (!stamp_of(capture::ca_certificate_path(installation.store()))) return {};
  const Ended ended = run({.words = installation.command("om-capture", {"--trusted"})});
  const std::vector<std::string_view> lines = split(trim(ended.out), '\n');
  return ended.ok() ? Words(lines.begin(), lines.end()) : Words();
}

std::vector<Route> read_routes() {
  std::vector<Route> routes;
  if (find_program("networksetup")) {
    const std::string list = run_or_throw({.words = {"networksetup", "-listallnetworkservices"}});
    for (std::string_view service : split(list, '\n')) {
      if (service.empty() || service.starts_with("An asterisk")) continue;
      consume(service, "*");  // Marks a disabled service, which may be enabled later.
      routes.push_back(route_of_service(service));
    }
  } else if (find_program("gsettings")) {
    const auto mode = gnome_setting("mode");
    if (mode) routes.push_back({.url = gnome_setting("autoconfig-url").value_or(""), .mode = *mode});
  }
  return routes;
}

std::vector<Words> commands_for(const Route& route) {
  if (route.service.empty()) {
    return {{"gsettings", "set", kGnomeProxy, "autoconfig-url", gnome_string(route.url)},
            {"gsettings", "set", kGnomeProxy, "mode", gnome_string(route.mode)}};
  }
  // networksetup rejects an empty URL, and setting a URL turns the setting on, so the state is set last.
  return {{"networksetup", "-setautoproxyurl", route.service, route.url.empty() ? " " : route.url},
          {"networksetup", "-setautoproxystate", route.service, route.mode == "auto" ? "on" : "off"}};
}

}  // namespace om::setup
