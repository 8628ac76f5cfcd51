// The proxy's settings, from flags, the environment and config.json. See om-capture(1).
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/http/url.h"
#include "common/base/util/limits.h"
#include "common/store/config/config.h"

namespace om::capture {

// One --connect-to. An empty host or a port of 0 means "any" in `from`, and "unchanged" in `to`.
struct Redirection {
  Address from;
  Address to;
};

struct UpstreamProxy {
  Address address;
  std::string credentials;  // "user:password", or empty.
};

struct Settings {
  // Each parses the value of a flag, and throws Error if it is invalid.
  void set_listen(std::string_view text);
  void set_upstream_proxy(std::string_view text);
  void add_redirection(std::string_view text);
  void add_tunnelled_host(std::string_view text);

  // Takes the settings that no flag has set from the config, or else from the defaults.
  void complete(const Config& config);

  // Returns the chat hosts, except those named by --tunnel.
  std::vector<std::string> decrypted_hosts() const;

  std::optional<Address> listen;
  std::optional<UpstreamProxy> upstream_proxy;
  std::vector<std::string> upstream_roots;
  std::vector<Redirection> redirections;
  std::vector<std::string> tunnelled_hosts;
  std::map<std::string, Url, std::less<>> routes;  // Keyed by the first segment of the base URL's path.
  bool records_temporary = false;
  bool verbose = false;
  std::string profile;
  std::uint64_t spool_bytes = 256 * kMiB;
};

}  // namespace om::capture
