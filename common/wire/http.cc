#include "common/wire/http.h"

#include <algorithm>

#include "common/base/text/percent.h"
#include "common/base/util/strings.h"

namespace om::wire {
namespace {

constexpr std::uint16_t port_of_scheme(bool secure) { return secure ? 443 : 80; }

}  // namespace

bool equals_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return to_lower(x) == to_lower(y); });
}

void Headers::add(std::string_view name, std::string_view value) {
  list_.push_back({std::string(name), std::string(value)});
}

void Headers::remove(std::string_view name) {
  std::erase_if(list_, [&](const Header& header) { return equals_ignoring_case(header.name, name); });
}

bool Headers::has(std::string_view name) const {
  return std::ranges::any_of(list_,
                             [&](const Header& header) { return equals_ignoring_case(header.name, name); });
}

std::string_view Headers::get(std::string_view name) const {
  for (const Header& header : list_) {
    if (equals_ignoring_case(header.name, name)) return header.value;
  }
  return "";
}

std::vector<std::string> Headers::tokens(std::string_view name) const {
  std::vector<std::string> found;
  for (const Header& header : list_) {
    if (!equals_ignoring_case(header.name, name)) continue;
    for (const std::string_view item : split(header.value, ',')) {
      if (!trim(item).empty()) found.push_back(to_lower(trim(item)));
    }
  }
  return found;
}

bool Headers::has_token(std::string_view name, std::string_view token) const {
  return std::ranges::count(tokens(name), token) != 0;
}

std::optional<Address> Address::parse(std::string_view text, std::optional<std::uint16_t> usual_port) {
  const bool bracketed = consume(text, "[");
  std::string_view host = text.substr(0, text.find(bracketed ? ']' : ':'));
  text.remove_prefix(host.size());
  if (bracketed && !consume(text, "]")) return std::nullopt;
  if (host.ends_with('.')) host.remove_suffix(1);
  const auto is_allowed = [](char c) { return is_alnum(c) || c == '.' || c == '-' || c == '_' || c == ':'; };
  if (host.empty() || !std::ranges::all_of(host, is_allowed)) return std::nullopt;

  std::optional<std::uint16_t> port = usual_port;
  if (!text.empty()) port = consume(text, ":") ? parse_integer<std::uint16_t>(text) : std::nullopt;
  if (!port) return std::nullopt;
  return Address{to_lower(host), *port};
}

std::string Address::text() const {
  return (contains(host, ":") ? "[" + host + "]" : host) + ":" + std::to_string(port);
}

std::optional<Url> Url::parse(std::string_view text) {
  const bool secure = consume(text, "https://") || consume(text, "wss://");
  if (!secure && !consume(text, "http://") && !consume(text, "ws://")) return std::nullopt;
  text = text.substr(0, text.find('#'));
  const std::string_view authority = text.substr(0, text.find_first_of("/?"));
  const std::optional<Address> address = Address::parse(authority, port_of_scheme(secure));
  if (!address) return std::nullopt;
  return Url{secure, *address, std::string(text.substr(authority.size()))};
}

std::string Url::authority() const {
  const std::string full = address.text();
  return address.port == port_of_scheme(secure) ? full.substr(0, full.rfind(':')) : full;
}

std::string Url::origin() const { return (secure ? "https://" : "http://") + authority(); }

std::string_view Url::path() const { return std::string_view(target).substr(0, target.find('?')); }

std::string form_field(std::string_view body, std::string_view name) {
  for (std::string_view field : split(body, '&')) {
    if (!consume(field, name) || !consume(field, "=")) continue;
    std::string value(field);
    std::ranges::replace(value, '+', ' ');
    return percent_decode(value);
  }
  return {};
}

}  // namespace om::wire
