// Queries the state of om-capture, and reads and writes the system's proxy settings.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/base/http/url.h"
#include "common/setup/install/installation.h"
#include "common/store/config/config.h"

namespace om::setup {

// Returns capture.listen. Throws Error unless it is a loopback address and a port.
Address configured_address(const Config& config);

// Where this store's proxy listens, if one is running.
std::optional<Address> running_address(const Store& store);

std::string pac_url(const Address& address);

// Returns the names of the trust stores that hold this store's CA.
Words trusted_by(const Installation& installation);

// The automatic proxy setting of one of macOS's network services, or of GNOME.
struct Route {
  std::string service;  // Empty for GNOME.
  std::string url;
  std::string mode;  // GNOME's "none", "manual" or "auto"; on macOS only "none" or "auto".

  std::string title() const { return service.empty() ? "GNOME" : service; }
  bool leads_to(const std::string& pac) const { return mode == "auto" && url == pac; }
  bool operator==(const Route&) const = default;
};

// Returns nothing if this system has no such setting. Throws Error if networksetup fails.
std::vector<Route> read_routes();

// Returns the commands that apply `route`.
std::vector<Words> commands_for(const Route& route);

}  // namespace om::setup
