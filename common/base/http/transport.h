// Makes HTTP requests with libcurl. Loading libcurl and its TLS library takes longer than a whole search, so
// no tool links it. It is loaded when the first Transport is constructed.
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
  std::optional<std::string_view> body;  // If set, the request is a POST.
  // For the whole exchange. With 0, it fails after a minute without data.
  std::chrono::milliseconds timeout{0};
};

struct HttpHead {
  long status = 0;
  std::map<std::string, std::string, std::less<>> headers;  // Names in lower case.
  std::string redirect;  // The absolute URL of a redirect, which is not followed.

  bool ok() const { return status / 100 == 2; }
  std::string_view header(std::string_view name) const;
};

// Keeps its connection open between requests. Not thread-safe. Honours CURL_CA_BUNDLE, SSL_CERT_FILE and
// SSL_CERT_DIR, and the usual proxy variables for all hosts but loopback.
class Transport {
 public:
  // Receives the decompressed body in pieces. If it throws, the transfer stops and exchange() rethrows.
  using Receiver = std::function<void(const HttpHead& head, std::string_view bytes)>;

  // Both throw EndpointError. An HTTP error status is returned, not thrown.
  Transport();
  HttpHead exchange(const HttpRequest& request, const Receiver& receive);

 private:
  std::unique_ptr<void, void (*)(void*)> handle_;
};

// Returns the time in seconds since 1970.
std::optional<std::int64_t> parse_http_date(const std::string& text);

}  // namespace om
