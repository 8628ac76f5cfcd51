#include "tools/om-capture/settings.h"

#include <algorithm>

#include "common/base/text/percent.h"
#include "common/base/util/strings.h"
#include "common/wire/services.h"

namespace om::capture {
namespace {

// Removes "HOST:PORT" from the front of `text`. Either part may be empty.
std::optional<Address> take_address(std::string_view& text) {
  const std::size_t colon = text.find(':', text.starts_with('[') ? text.find(']') : 0);
  if (colon == std::string_view::npos) return std::nullopt;
  const std::string_view host = text.substr(0, colon);
  text.remove_prefix(colon + 1);
  const std::string_view port = text.substr(0, text.find(':'));
  text.remove_prefix(port.size());
  const auto named = host.empty() ? Address() : Address::parse(host, 0);
  const auto number = parse_integer<std::uint16_t>(port.empty() ? "0" : port);
  if (!named || !number) return std::nullopt;
  return Address{named->host, *number};
}

// Runs `take`, and adds the name of the setting to any Error that it throws.
template <typename Take>
void take_setting(std::string_view key, const Take& take) {
  try {
    take();
  } catch (const Error& error) {
    throw Error(error.at("the setting " + std::string(key)));
  }
}

void read_routes(const Config& config, Settings& settings) {
  for (const auto& [name, url] : {std::pair{"anthropic", "https://api.anthropic.com"},
                                  {"openai", "https://api.openai.com"},
                                  {"gemini", "https://generativelanguage.googleapis.com"},
                                  {"ollama", "http://127.0.0.1:11434"}}) {
    settings.routes[name] = *Url::parse(url);
  }
  constexpr std::string_view kKey = "capture.routes";
  constexpr std::string_view kWanted =
      R"(an object of plain names and URLs, such as {"local": "http://127.0.0.1:1234"})";
  if (config.at(kKey) && !config.at(kKey).is_object()) config.refuse(kKey, kWanted);
  for (const auto [name, value] : config.at(kKey).members()) {
    std::optional<Url> url = Url::parse(value.str());
    const bool is_plain =
        std::ranges::all_of(name, [](char c) { return is_alnum(c) || c == '-' || c == '_'; });
    if (!url || name.empty() || !is_plain || contains(url->target, "?")) config.refuse(kKey, kWanted);
    if (url->target.ends_with('/')) url->target.pop_back();
    settings.routes[std::string(name)] = *url;
  }
}

}  // namespace

void Settings::set_listen(std::string_view text) {
  listen = Address::parse(text);
  if (!listen) throw Error("needs an address and a port, such as 127.0.0.1:8080");
  if (!is_loopback(listen->host)) {
    throw Error("only a loopback address is allowed: anyone who reaches the proxy can write to your memory",
                "use 127.0.0.1 or [::1]; from another machine, forward the port with ssh -L");
  }
  if (listen->host == "localhost") listen->host = "127.0.0.1";
}

void Settings::set_upstream_proxy(std::string_view text) {
  consume(text, "http://");
  if (text.ends_with('/')) text.remove_suffix(1);
  const std::size_t at = text.rfind('@');
  const auto address = Address::parse(text.substr(at + 1), 80);
  if (!address || contains(text, "://"))
    throw Error("needs an HTTP proxy, such as http://proxy.example.com:3128");
  upstream_proxy = {*address, at == std::string_view::npos ? "" : percent_decode(text.substr(0, at))};
}

void Settings::add_redirection(std::string_view text) {
  const auto from = take_address(text);
  const auto to = consume(text, ":") ? take_address(text) : std::nullopt;
  if (!from || !to || !text.empty())
    throw Error("needs HOST:PORT:ADDR:PORT, such as chatgpt.com:443:127.0.0.1:8443");
  redirections.push_back({*from, *to});
}

void Settings::add_tunnelled_host(std::string_view text) {
  const std::string host = to_lower(text);
  if (!wire::is_chat_host(host)) {
    throw Error("names a host that is never decrypted", "those that are: " + join(wire::chat_hosts(), ", "));
  }
  tunnelled_hosts.push_back(host);
}

void Settings::complete(const Config& config) {
  const std::string address = config.text("capture.listen").value_or("127.0.0.1:8080");
  if (!listen) take_setting("capture.listen", [&] { set_listen(address); });

  constexpr std::string_view kProxyKey = "capture.upstream_proxy";
  if (contains(config.at(kProxyKey).str(), "@")) {
    throw Error("capture.upstream_proxy in config.json holds a password, and that file is synced",
                "put the URL in the variable ONEMEMORY_CAPTURE_UPSTREAM_PROXY instead");
  }
  const auto proxy = config.text(kProxyKey);
  if (proxy && !upstream_proxy) take_setting(kProxyKey, [&] { set_upstream_proxy(*proxy); });

  if (upstream_roots.empty()) upstream_roots = config.texts("capture.upstream_ca").value_or(upstream_roots);
  for (const std::string& host : config.texts("capture.tunnel").value_or(std::vector<std::string>())) {
    take_setting("capture.tunnel", [&] { add_tunnelled_host(host); });
  }
  read_routes(config, *this);
  records_temporary = records_temporary || config.flag("capture.temporary_chats").value_or(false);
  if (const auto size = config.number("capture.spool_mib")) {
    if (!(*size >= 1 && *size <= 1e6)) config.refuse("capture.spool_mib", "a number from 1 to 1000000");
    spool_bytes = static_cast<std::uint64_t>(*size * kMiB);
  }
}

std::vector<std::string> Settings::decrypted_hosts() const {
  std::vector<std::string> hosts = wire::chat_hosts();
  for (const std::string& host : tunnelled_hosts) std::erase(hosts, host);
  return hosts;
}

}  // namespace om::capture
