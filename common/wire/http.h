// As much of HTTP as decoders need: headers, URLs and forms.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/util/time.h"

namespace om::wire {

bool equals_ignoring_case(std::string_view a, std::string_view b);

struct Header {
  std::string name;
  std::string value;
};

// In the order and the spelling in which they came. Names are compared without regard to case.
class Headers {
 public:
  void add(std::string_view name, std::string_view value);
  void remove(std::string_view name);

  bool has(std::string_view name) const;
  // The first value, or "".
  std::string_view get(std::string_view name) const;
  // The items of every such header, as in "Connection: keep-alive, Upgrade", in lower case.
  std::vector<std::string> tokens(std::string_view name) const;
  bool has_token(std::string_view name, std::string_view token) const;

  auto begin() const { return list_.begin(); }
  auto end() const { return list_.end(); }
  bool empty() const { return list_.empty(); }

 private:
  std::vector<Header> list_;
};

// A host and a port.
struct Address {
  std::string host;  // Lower case, without a final dot; an IPv6 address has no brackets.
  std::uint16_t port = 0;

  // "host:port" or "[::1]:port". The port may be left out if there is a `usual_port`.
  static std::optional<Address> parse(std::string_view text, std::optional<std::uint16_t> usual_port = {});
  std::string text() const;
  bool operator==(const Address&) const = default;
};

struct Url {
  bool secure = false;
  Address address;
  std::string target;  // Path and query. Empty if the URL ends with its host.

  // An http, https, ws or wss URL without credentials.
  static std::optional<Url> parse(std::string_view text);
  // As in a Host header: without the scheme's usual port.
  std::string authority() const;
  std::string origin() const;
  std::string_view path() const;
};

struct Request {
  std::string method;
  Url url;
  Headers headers;
  Time time;
  // The user named this server as one that speaks a model API, so the path alone tells which.
  bool compatible = false;
};

// A field of an application/x-www-form-urlencoded body, or "".
std::string form_field(std::string_view body, std::string_view name);

}  // namespace om::wire
