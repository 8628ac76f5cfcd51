#include "common/base/http/url.h"

#include <algorithm>
#include <cstdint>

#include "common/base/os/platform.h"
#include "common/base/util/strings.h"

namespace om {
namespace {

bool is_alnum_or(std::string_view text, std::string_view others) {
  return std::ranges::all_of(text, [&](char c) { return is_alnum(c) || contains(others, {&c, 1}); });
}

bool is_host(std::string_view host) {
  if (host.starts_with('[') && host.ends_with(']')) return is_alnum_or(host.substr(1, host.size() - 2), ":.");
  return !host.empty() && is_alnum_or(host, ".-_");
}

}  // namespace

std::optional<BaseUrl> BaseUrl::parse(std::string_view text) {
  BaseUrl url{.secure = consume(text, "https://")};
  if (!url.secure && !consume(text, "http://")) return std::nullopt;
  while (text.ends_with('/')) text.remove_suffix(1);
  std::string_view host = text.substr(0, text.find('/'));
  url.path = text.substr(host.size());

  std::string port;
  if (const std::size_t colon = host.rfind(':'); colon != std::string_view::npos && !host.ends_with(']')) {
    const auto number = parse_integer<std::uint16_t>(host.substr(colon + 1));
    if (!number) return std::nullopt;
    if (*number != (url.secure ? 443 : 80)) port = ":" + std::to_string(*number);
    host = host.substr(0, colon);
  }
  if (!is_host(host) || !is_alnum_or(url.path, "/.-_~%:@+")) return std::nullopt;
  url.host = to_lower(host);
  url.origin = (url.secure ? "https://" : "http://") + url.host + port;
  return url;
}

bool BaseUrl::is_loopback() const {
  return host == "localhost" || host == "[::1]" ||
         (host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos);
}

std::string BaseUrl::key_variable() const {
  const auto named = parse(environment("OPENAI_BASE_URL").value_or(""));
  if (is_openai() || (named && named->origin == origin)) return "OPENAI_API_KEY";
  std::string name = "ONEMEMORY_KEY_";
  for (const char c : host) {
    // Or whoever registered llm-example.org would get the key of llm.example.org.
    if (c == '-') name += '_';
    name += is_alnum(c) ? to_upper(c) : '_';
  }
  return name;
}

}  // namespace om
