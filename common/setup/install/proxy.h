// om-capture as seen from outside, and the system's settings that lead to it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/setup/install/installation.h"
#include "common/store/config/config.h"
#include "common/wire/http.h"

namespace om::setup {

// capture.listen. Throws Error unless it is a loopback address and a port.
wire::Address configured_address(const Config& config);

// Where this store's proxy listens, if one is running.
std::optional<wire::Address> running_address(const Store& store);

std::string pac_url(const wire::Address& address);

// The trust stores that hold the store's CA, by name.
Words trusted_by(const Installation& installation);

// The automatic proxy setting of one of macOS's network services, or of GNOME.
struct Route {
  std::string service;  // Empty for GNOME.
  std::string url;
  std::string mode;  // GNOME's "none", "manual" or "auto"; on macOS the first or the last.

  std::string title() const { return service.empty() ? "GNOME" : service; }
  bool leads_to(const std::string& pac) const { return mode == "auto" && url == pac; }
  bool operator==(const Route&) const = default;
};

// None if this system has no such setting. Throws Error if networksetup fails.
std::vector<Route> read_routes();

// The commands that make the setting so.
std::vector<Words> commands_for(const Route& route);

}  // namespace om::setup
