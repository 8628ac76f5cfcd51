// One HTTP exchange, through libcurl. Loading it and its TLS library takes longer than a whole search, so no
// tool links it: it is opened when the first Transport is made.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace om {

struct HttpRequest {
  std::string url;
  std::vector<std::string> headers;      // Each as "Name: value".
  std::optional<std::string_view> body;  // With one it is a POST.
  std::chrono::milliseconds timeout{0};  // For the whole exchange. Without one, a minute's silence ends it.
};

struct HttpHead {
  long status = 0;
  std::map<std::string, std::string, std::less<>> headers;  // Names in lower case.
  std::string redirect;                                     // Whole. It was not followed.

  bool ok() const { return status / 100 == 2; }
  std::string_view header(std::string_view name) const;
};

// Keeps its connection open between exchanges. For one thread at a time. Honours the usual proxy variables,
// except for loopback, and CURL_CA_BUNDLE, SSL_CERT_FILE and SSL_CERT_DIR.
class Transport {
 public:
  // Gets the body in pieces, uncompressed. What it throws ends the exchange and comes out of exchange().
  using Receiver = std::function<void(const HttpHead& head, std::string_view bytes)>;

  // Both throw EndpointError. A status, whichever, is no failure here.
  Transport();
  HttpHead exchange(const HttpRequest& request, const Receiver& receive);

 private:
  std::unique_ptr<void, void (*)(void*)> handle_;
};

// The time that an HTTP date names, in seconds since 1970.
std::optional<std::int64_t> parse_http_date(const std::string& text);

}  // namespace om
