#include "tools/om-serve/guard.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "common/base/os/files.h"
#include "common/base/os/lock.h"
#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/store/files/record_files.h"

namespace om::serve {
namespace {

constexpr std::size_t kTokenDigits = 48;
constexpr std::size_t kShortestToken = 32;

// Compares in constant time.
bool is_same_secret(std::string_view given, std::string_view secret) {
  if (given.size() != secret.size()) return false;
  unsigned difference = 0;
  for (std::size_t at = 0; at < secret.size(); ++at)
    difference |= static_cast<unsigned char>(given[at] ^ secret[at]);
  return difference == 0;
}

// Any port is accepted, so that forwarding works, but Origin must have the same host and port as Host.
void check_site(const Headers& headers) {
  const auto is_host = [](const Header& each) { return equals_ignoring_case(each.name, "Host"); };
  if (std::ranges::count_if(headers, is_host) != 1) throw Refusal(400, "the request needs one Host header");
  const auto host = Address::parse(headers.get("Host"), 80);
  if (!host || !is_loopback(host->host))
    throw Refusal(403, "the Host header does not name this machine", "use 127.0.0.1, localhost or [::1]");
  if (!headers.has("Origin")) return;
  const auto origin = Url::parse(headers.get("Origin"));
  if (!origin || origin->secure || origin->address != *host)
    throw Refusal(403, "the Origin header names another site", "only om-serve's own page may call it");
}

}  // namespace

std::string load_token(const Store& store) {
  const Path file = store.local() / "serve-token";
  const Lock lock = Lock::acquire(store.lock_file("serve-token"));
  std::string token(trim(read_file_if_exists(file).value_or("")));
  if (token.empty()) {
    write_ignore_files(store);
    std::random_device random("/dev/urandom");
    while (token.size() < kTokenDigits) token += to_hex(std::uint64_t{random()} << 32U | random());
    replace_file(file, token + '\n');
  }
  if (token.size() < kShortestToken || !std::ranges::all_of(token, is_alnum)) {
    throw Error({.file = file.string(),
                 .cause = fmt::format("a token is {} or more letters and digits", kShortestToken),
                 .remedy = "delete the file to get a new one"});
  }
  using std::filesystem::perms;
  if ((std::filesystem::status(file).permissions() & (perms::group_all | perms::others_all)) != perms::none) {
    throw Error({.file = file.string(),
                 .cause = "other users may have read the token",
                 .remedy = "delete the file to get a new one"});
  }
  return token;
}

std::vector<Header> protective_headers() {
  return {{"Content-Security-Policy",
           "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
           "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
           "require-trusted-types-for 'script'; trusted-types 'none'"},
          {"Cache-Control", "no-store"},
          {"Cross-Origin-Opener-Policy", "same-origin"},
          {"Cross-Origin-Resource-Policy", "same-origin"},
          {"Referrer-Policy", "no-referrer"},
          {"X-Content-Type-Options", "nosniff"}};
}

// The cookie reveals at most 64 of the token's 192 bits.
Guard::Guard(std::string token, std::uint16_t port)
    : token_(std::move(token)), cookie_(fmt::format("onememory-{}={}", port, to_hex(hash(token_)))) {}

void Guard::check(const Request& request, Needs needs) const {
  check_site(request.headers);
  if (needs == Needs::kNothing || has_token(request)) return;
  if (needs == Needs::kCookie && has_cookie(request)) return;
  throw Refusal(401, "the token is missing or wrong",
                needs == Needs::kCookie
                    ? "open the link that om-serve printed when it started"
                    : "send what `om-serve --token` prints, as Authorization: Bearer TOKEN",
                {{"WWW-Authenticate", "Bearer realm=\"OneMemory\""}});
}

Header Guard::cookie_header() const {
  return {"Set-Cookie", cookie_ + "; Path=/; Max-Age=31536000; HttpOnly; SameSite=Lax"};
}

bool Guard::has_token(const Request& request) const {
  constexpr std::string_view kScheme = "Bearer ";
  const std::string_view header = request.headers.get("Authorization");
  const bool is_bearer = equals_ignoring_case(header.substr(0, kScheme.size()), kScheme);
  return is_same_secret(
      is_bearer ? trim(header.substr(kScheme.size())) : request.parameter("token").value_or(""), token_);
}

bool Guard::has_cookie(const Request& request) const {
  return std::ranges::any_of(split(request.headers.get("Cookie"), ';'),
                             [&](std::string_view each) { return is_same_secret(trim(each), cookie_); });
}

}  // namespace om::serve
