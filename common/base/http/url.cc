#include "common/base/http/url.h"

#include <algorithm>

#include "common/base/text/percent.h"
#include "common/base/util/strings.h"

namespace om {
namespace {

constexpr std::uint16_t port_of_scheme(bool secure) { return secure ? 443 : 80; }

}  // namespace

bool is_loopback(std::string_view host) {
  if (host == "localhost" || host == "::1") return true;
  const std::vector<std::string_view> parts = split(host, '.');
  const auto is_byte = [](std::string_view part) { return parse_integer<std::uint8_t>(part).has_value(); };
  return parts.size() == 4 && parts[0] == "127" && std::ranges::all_of(parts, is_byte);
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

Form parse_form(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '+', ' ');
  Form form;
  for (std::string_view value : split(spaced, '&')) {
    const std::string_view name = value.substr(0, value.find('='));
    value.remove_prefix(std::min(name.size() + 1, value.size()));
    if (!name.empty()) form.emplace_back(percent_decode(name), percent_decode(value));
  }
  return form;
}

std::optional<std::string_view> find_field(const Form& form, std::string_view name) {
  const auto found = std::ranges::find(form, name, &Form::value_type::first);
  return found == form.end() ? std::nullopt : std::optional<std::string_view>(found->second);
}

}  // namespace om
