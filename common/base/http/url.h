// Parses URLs, host addresses and query strings.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace om {

// Whether the host of an Address is "localhost", "::1" or an IPv4 address of four bytes that starts with 127.
bool is_loopback(std::string_view host);

// A host and a port.
struct Address {
  std::string host;  // Lower case, without a final dot. An IPv6 address has no brackets.
  std::uint16_t port = 0;

  // Parses "host:port" or "[::1]:port". The port is optional if there is a `usual_port`.
  static std::optional<Address> parse(std::string_view text, std::optional<std::uint16_t> usual_port = {});
  std::string text() const;
  bool operator==(const Address&) const = default;
};

struct Url {
  bool secure = false;
  Address address;
  std::string target;  // Path and query. Empty if the URL ends with its host.

  // Parses an http, https, ws or wss URL. One with a user name or password is rejected.
  static std::optional<Url> parse(std::string_view text);
  // The value for a Host header, which omits the scheme's default port.
  std::string authority() const;
  std::string origin() const;
  std::string_view path() const;
};

// The decoded names and values of a query string, or of an application/x-www-form-urlencoded body.
using Form = std::vector<std::pair<std::string, std::string>>;
Form parse_form(std::string_view text);
// Returns the first value with that name.
std::optional<std::string_view> find_field(const Form& form, std::string_view name);

}  // namespace om
