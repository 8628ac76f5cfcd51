#include "tools/om-capture/proxy/dialer.h"

#include <fmt/format.h>

#include <utility>

#include "common/base/net/http1_parser.h"
#include "common/wire/services.h"

namespace om::capture {
namespace {

std::string to_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                  reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()));
  return text;
}

// Asks the upstream proxy for a tunnel, and waits for its answer.
class TunnelRequest final : public Channel::Listener, public std::enable_shared_from_this<TunnelRequest> {
 public:
  TunnelRequest(std::shared_ptr<Channel> channel, Address target, Dialer::Opened opened)
      : channel_(std::move(channel)), target_(std::move(target)), opened_(std::move(opened)) {}

  void send(Loop& loop, const UpstreamProxy& proxy) {
    std::string request = fmt::format("CONNECT {0} HTTP/1.1\r\nHost: {0}\r\n", target_.text());
    if (!proxy.credentials.empty())
      request += "Proxy-Authorization: Basic " + to_base64(proxy.credentials) + "\r\n";
    channel_->listen(shared_from_this());
    channel_->write(request + "\r\n");
    deadline_ = loop.after(std::chrono::seconds(30), [this] { fail("gave no answer"); });
  }

 private:
  void on_data(std::string_view bytes) override {
    input_.push(bytes);
    std::string_view rest = input_.view();
    const Http1Parser::Step step = parser_->next(rest);
    input_.pop(input_.size() - rest.size());
    if (step == Http1Parser::Step::kNeedMore) return;
    const int status = parser_->head.status;
    if (step != Http1Parser::Step::kHead) return fail("does not speak HTTP");
    if (status == 407) {
      return fail("wants a login (407)",
                  "set ONEMEMORY_CAPTURE_UPSTREAM_PROXY=http://USER:PASSWORD@HOST:PORT; NTLM and Kerberos "
                  "need a local relay");
    }
    if (status / 100 != 2) return fail(fmt::format("answered with status {}", status));
    deadline_.reset();
    opened_({channel_, std::string(input_.view())}, {});
  }

  void on_end(const std::string& /*failure*/) override { fail("closed the connection"); }

  void fail(std::string_view what,
            std::string remedy = "check --upstream-proxy, and that it allows this host") {
    deadline_.reset();
    channel_->close();
    opened_({}, {.cause = fmt::format("cannot reach {}: the upstream proxy {}", target_.text(), what),
                 .remedy = std::move(remedy)});
  }

  std::shared_ptr<Channel> channel_;
  Address target_;
  Dialer::Opened opened_;
  std::unique_ptr<Http1Parser> parser_ = Http1Parser::for_response("CONNECT");
  ByteQueue input_;
  Loop::Timer deadline_;
};

}  // namespace

bool Dialer::is_own(const Address& address) const {
  const Address& own = *settings_.listen;
  return address.port == own.port && (address.host == own.host || address.host == "localhost");
}

Address Dialer::redirected(Address address) const {
  for (const auto& [from, to] : settings_.redirections) {
    if ((from.host.empty() || from.host == address.host) && (from.port == 0 || from.port == address.port)) {
      return {to.host.empty() ? address.host : to.host, to.port == 0 ? address.port : to.port};
    }
  }
  return address;
}

void Dialer::open(const Address& address, Opened opened) {
  const Address target = redirected(address);
  const bool is_chained = settings_.upstream_proxy && !is_loopback(address.host);
  const Address& first = is_chained ? settings_.upstream_proxy->address : target;
  if (is_own(first)) {
    return opened({}, {.cause = fmt::format("the way to {} leads back to om-capture", address.text()),
                       .remedy = "check --upstream-proxy, --connect-to and capture.routes"});
  }
  const std::string name = is_chained ? "the upstream proxy " + first.text() : address.text();
  loop_.connect(first, [this, target, is_chained, name, opened = std::move(opened)](
                           std::shared_ptr<Channel> channel, const std::string& failure) {
    if (!channel) {
      opened({},
             {.cause = fmt::format("cannot reach {}: {}", name, failure),
              .remedy = "check that it is up; if your network needs a proxy, name it with --upstream-proxy"});
    } else if (is_chained) {
      std::make_shared<TunnelRequest>(std::move(channel), target, opened)
          ->send(loop_, *settings_.upstream_proxy);
    } else {
      opened({std::move(channel)}, {});
    }
  });
}

void Dialer::dial(const Url& url, bool offers_http2, Dialled dialled) {
  open(url.address, [this, url, offers_http2, dialled = std::move(dialled)](const Handover& server,
                                                                            const Problem& problem) {
    if (!server.channel || !url.secure) return dialled({.channel = server.channel}, problem);
    tls_.connect(server, url.address.host, offers_http2, [host = url.address.host, dialled](Link link) {
      if (link.channel) return dialled(std::move(link), {});
      dialled(
          {},
          {.cause = fmt::format("{} {}: {}", link.is_untrusted ? "refused the certificate of" : "no TLS with",
                                host, link.failure),
           .remedy = "if your network inspects TLS, give its root certificate with --upstream-ca FILE"});
    });
  });
}

}  // namespace om::capture
