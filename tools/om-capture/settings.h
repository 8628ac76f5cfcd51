// What the flags, the environment and config.json ask of the proxy. See om-capture(1).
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

// One --connect-to. An empty host or a port of 0 stands for any on the left, and for the same on the right.
struct Redirection {
  Address from;
  Address to;
};

struct UpstreamProxy {
  Address address;
  std::string credentials;  // "user:password", or empty.
};

struct Settings {
  // Each takes the text of its flag, and throws Error if it is not what the flag wants.
  void set_listen(std::string_view text);
  void set_upstream_proxy(std::string_view text);
  void add_redirection(std::string_view text);
  void add_tunnelled_host(std::string_view text);

  // Fills in what no flag has set, defaults included.
  void complete(const Config& config);

  // The listed hosts, less those that are tunnelled.
  std::vector<std::string> decrypted_hosts() const;

  std::optional<Address> listen;
  std::optional<UpstreamProxy> upstream_proxy;
  std::vector<std::string> upstream_roots;
  std::vector<Redirection> redirections;
  std::vector<std::string> tunnelled_hosts;
  std::map<std::string, Url, std::less<>> routes;  // By the first segment of the base URL's path.
  bool records_temporary = false;
  bool verbose = false;
  std::string profile;
  std::uint64_t spool_bytes = 256 * kMiB;
};

}  // namespace om::capture
