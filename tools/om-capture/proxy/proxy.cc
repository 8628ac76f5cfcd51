#include "tools/om-capture/proxy/proxy.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "common/base/util/strings.h"
#include "common/wire/services.h"
#include "tools/om-capture/proxy/relay.h"

namespace om::capture {
namespace {

constexpr std::string_view kEstablished = "HTTP/1.1 200 Connection established\r\n\r\n";
constexpr std::uint16_t kHttpsPort = 443;

// A web page can make its browser send requests to loopback, but cannot suppress Origin and Sec-Fetch-Site.
// After DNS rebinding the request is same-origin and may lack them, but Host still names the page's site.
bool is_from_web_page(const Head& request) {
  const auto host = Address::parse(request.authority, 80);
  const std::string_view site = request.headers.get("sec-fetch-site");
  return !host || !is_loopback(host->host) || request.headers.has("origin") ||
         !(site.empty() || site == "none");
}

}  // namespace

Proxy::Proxy(Loop& loop, const Settings& settings, Authority& authority, Recorder& recorder)
    : loop_(loop),
      settings_(settings),
      authority_(authority),
      recorder_(recorder),
      dialer_(loop, settings),
      tls_(loop) {
  for (const std::string& host : settings.decrypted_hosts()) {
    if (authority.permits(host)) {
      decrypted_hosts_.push_back(host);
    } else {
      recorder.warn(
          {.cause = host + " is not recorded: the CA is older than its decoder and may not sign for it",
           .remedy = "make a new CA, as om-capture(1) describes"});
    }
  }
}

void Proxy::accept(std::shared_ptr<Channel> client) {
  serve_http1(loop_, std::move(client),
              [this, pool = std::make_shared<Pool>(loop_, dialer_)](const std::shared_ptr<Stream>& stream,
                                                                    Head request) {
                if (request.method == "CONNECT") return connect(stream, request);
                if (std::optional<Url> url = Url::parse(request.target)) {
                  if (!url->target.starts_with('/')) url->target.insert(0, "/");
                  request.target = url->target;
                  request.authority = url->authority();
                  if (!dialer_.is_own(url->address)) return forward(stream, std::move(request), *url, *pool);
                }
                serve(stream, std::move(request), *pool);
              });
}

void Proxy::refuse(std::shared_ptr<Channel> client, const std::string& reason) {
  recorder_.warn({.cause = "refused a connection: " + reason});
  serve_http1(loop_, std::move(client), [](const std::shared_ptr<Stream>& stream, const Head& /*request*/) {
    respond(*stream, 403, "om-capture serves only the user who runs it\n");
  });
}

void Proxy::connect(const std::shared_ptr<Stream>& client, const Head& request) {
  const std::optional<Address> address = Address::parse(request.target);
  if (!address || request.has_body)
    return respond(*client, 400, "om-capture: CONNECT needs HOST:PORT and no body\n");
  if (address->port == kHttpsPort && std::ranges::count(decrypted_hosts_, address->host) != 0) {
    const Handover handover = client->take_over();
    handover.channel->write(kEstablished);
    return decrypt(handover, *address);
  }
  if (address->host == wire::kUnreadHost && wants_gemini()) recorder_.warn(wire::unread_host_problem());
  dialer_.open(
      *address, [this, client, name = address->text()](const Handover& server, const Problem& problem) {
        // Failures of other sites are reported only with --verbose.
        recorder_.log(fmt::format("CONNECT {}: {}", name, server.channel ? "tunnelled" : problem.cause));
        if (!server.channel) return respond(*client, 502, "om-capture: " + describe(problem) + "\n");
        const Handover handover = client->take_over();
        if (!handover.channel) return server.channel->close();
        handover.channel->write(kEstablished);
        tunnel(handover, server);
      });
}

void Proxy::decrypt(const Handover& client, const Address& address) {
  const auto rejected = [this, host = address.host] {
    recorder_.warn(
        {.cause = fmt::format(
             "a client rejected our certificate for {}: it does not trust the CA, or pins the site's own",
             host),
         .remedy = fmt::format(
             "for a browser run om-capture --trust, in a shell eval \"$(om-capture --env)\"; or restart with "
             "--tunnel {} and give om-parse that site's export or a HAR file",
             host)});
  };
  const auto linked = [this, address, rejected](Link link) {
    if (link.is_untrusted) rejected();
    if (!link.channel) return recorder_.log(fmt::format("CONNECT {}: {}", address.text(), link.failure));
    // Every request goes to the server named in CONNECT, whatever its Host header says.
    (link.is_http2 ? serve_http2 : serve_http1)(
        loop_, std::move(link.channel),
        [this, address, pool = std::make_shared<Pool>(loop_, dialer_)](const std::shared_ptr<Stream>& stream,
                                                                       Head request) {
          const Url url{.secure = true, .address = address, .target = request.target};
          if (request.authority.empty()) request.authority = url.authority();
          relay(stream, std::move(request), {.url = url}, *pool, recorder_);
        });
  };
  tls_.accept(client, authority_.identity_for(address.host), linked, rejected);
}

void Proxy::forward(const std::shared_ptr<Stream>& client, Head request, const Url& url, Pool& pool) {
  const bool is_named = std::ranges::any_of(
      settings_.routes, [&](const auto& route) { return route.second.address == url.address; });
  const bool is_listed = std::ranges::count(decrypted_hosts_, url.address.host) != 0;
  if (!is_named && !is_listed)
    recorder_.log(fmt::format("{} {}: passed on", request.method, url.authority()));
  relay(client, std::move(request), {.url = url, .compatible = is_named, .recorded = is_named || is_listed},
        pool, recorder_);
}

void Proxy::serve(const std::shared_ptr<Stream>& client, Head request, Pool& pool) {
  const std::string path = request.target.substr(0, request.target.find('?'));
  const auto answer = [&](int status, const std::string& text,
                          std::string_view type = "text/plain; charset=utf-8") {
    recorder_.log(fmt::format("{} {}{}: {}", request.method, settings_.listen->text(), path, status));
    respond(*client, status, text, type);
  };
  if (is_from_web_page(request)) return answer(403, "om-capture: web pages may not use this address\n");
  if (path == kPacPath) return answer(200, pac_file(), "application/x-ns-proxy-autoconfig");

  std::string_view rest = request.target;
  const std::string_view name = consume(rest, "/") ? rest.substr(0, rest.find_first_of("/?")) : "";
  const auto route = settings_.routes.find(name);
  if (route == settings_.routes.end()) {
    std::string paths(kPacPath);
    for (const auto& [known, url] : settings_.routes) paths += ", /" + known;
    return answer(404, "om-capture serves " + paths + "; see om-capture(1)\n");
  }
  rest.remove_prefix(name.size());
  Url url = route->second;
  // Some clients expect "/v1" in the base URL and others add it themselves. Both work here.
  const bool lacks_version = url.address.host == "api.anthropic.com"
                                 ? rest.starts_with("/messages") || rest.starts_with("/models")
                                 : url.address.host == "api.openai.com" && !rest.starts_with("/v1");
  if (lacks_version && url.target.empty()) url.target = "/v1";
  url.target += rest;
  if (!url.target.starts_with('/')) url.target.insert(0, "/");
  request.target = url.target;
  request.authority = url.authority();
  relay(client, std::move(request), {.url = url, .compatible = true}, pool, recorder_);
}

bool Proxy::wants_gemini() const { return std::ranges::count(decrypted_hosts_, "gemini.google.com") != 0; }

std::string Proxy::pac_file() const {
  const std::string otherwise =
      settings_.upstream_proxy ? "PROXY " + settings_.upstream_proxy->address.text() + "; DIRECT" : "DIRECT";
  std::string script = "function FindProxyForURL(url, host) {\n";
  std::vector<std::string> hosts = decrypted_hosts_;
  if (wants_gemini()) hosts.emplace_back(wire::kUnreadHost);  // Proxied only to warn when it is used.
  for (const std::string& host : hosts) {
    script += fmt::format("  if (host === \"{}\") return \"PROXY {}; {}\";\n", host, settings_.listen->text(),
                          otherwise);
  }
  if (settings_.upstream_proxy) script += "  if (isPlainHostName(host)) return \"DIRECT\";\n";
  return script + fmt::format("  return \"{}\";\n}}\n", otherwise);
}

}  // namespace om::capture
