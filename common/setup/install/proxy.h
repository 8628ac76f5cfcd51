// Queries the state of om-capture, and reads and writes the system's proxy settings.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/setup/install/installation.h"
#include "common/store/config/config.h"
#include "common/wire/http.h"

namespace om::setup {

// Returns capture.listen. Throws Error unless it is a loopback address and a port.
wire::Address configured_address(const Config& config);

// Where this store's proxy listens, if one is running.
std::optional<wire::Address> running_address(const Store& store);

std::string pac_url(const wire::Address& address);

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
