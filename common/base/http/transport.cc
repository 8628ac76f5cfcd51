#include "common/base/http/transport.h"

#include <curl/curl.h>
#include <dlfcn.h>
#include <fmt/core.h>

#include <exception>

#include "common/base/http/failure.h"
#include "common/base/http/url.h"
#include "common/base/os/platform.h"
#include "common/base/util/strings.h"

namespace om {
namespace {

constexpr long kConnectSeconds = 10;
constexpr long kSilentSeconds = 60;

class Curl {
  static void* load() {
    for (const char* name : {"libcurl.so.4", "libcurl-gnutls.so.4", "libcurl.4.dylib"}) {
      if (void* library = ::dlopen(name, RTLD_LAZY | RTLD_LOCAL)) return library;
    }
    throw EndpointError(Failure::kUnreachable, "cannot load libcurl", "install your system's curl package");
  }

  template <typename Function>
  Function* find(const char* name) const {
    if (void* symbol = ::dlsym(library_, name)) return reinterpret_cast<Function*>(symbol);
    throw EndpointError(Failure::kUnreachable, fmt::format("libcurl lacks {}", name), "install a newer one");
  }

  // Never unloaded, because TLS libraries register handlers that run at exit.
  void* library_ = load();

 public:
  Curl() { global_init(CURL_GLOBAL_DEFAULT); }

// NOLINTNEXTLINE(bugprone-macro-parentheses): it names a member.
#define OM_CURL(name) decltype(&::curl_##name) name = find<decltype(::curl_##name)>("curl_" #name)
  OM_CURL(global_init);
  OM_CURL(easy_init);
  OM_CURL(easy_reset);
  OM_CURL(easy_setopt);
  OM_CURL(easy_perform);
  OM_CURL(easy_getinfo);
  OM_CURL(easy_strerror);
  OM_CURL(easy_cleanup);
  OM_CURL(slist_append);
  OM_CURL(slist_free_all);
  OM_CURL(getdate);
#undef OM_CURL
};

const Curl& curl() {
  static const Curl loaded;
  return loaded;
}

struct Transfer {
  CURL* handle;
  const Transport::Receiver& receive;
  HttpHead head;
  std::exception_ptr thrown;  // Exceptions must not propagate through libcurl's C code.
};

std::size_t on_header(char* bytes, std::size_t /*one*/, std::size_t size, void* data) {
  Transfer& transfer = *static_cast<Transfer*>(data);
  const std::string_view line(bytes, size);
  if (line.starts_with("HTTP/")) transfer.head = {};  // Earlier headers came from a proxy or a 100 response.
  curl().easy_getinfo(transfer.handle, CURLINFO_RESPONSE_CODE, &transfer.head.status);
  if (const std::size_t colon = line.find(':'); colon != std::string_view::npos)
    transfer.head.headers[to_lower(line.substr(0, colon))] = trim(line.substr(colon + 1));
  return size;
}

std::size_t on_body(char* bytes, std::size_t /*one*/, std::size_t size, void* data) {
  Transfer& transfer = *static_cast<Transfer*>(data);
  try {
    transfer.receive(transfer.head, {bytes, size});
    return size;
  } catch (...) {
    transfer.thrown = std::current_exception();
    return 0;
  }
}

EndpointError transfer_failure(CURLcode code, std::string_view origin) {
  const std::string_view why = curl().easy_strerror(code);
  switch (code) {
    case CURLE_OPERATION_TIMEDOUT:
      return {Failure::kTimeout, fmt::format("{} did not answer in time", origin)};
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
      return {Failure::kBroken, fmt::format("the connection to {} broke: {}", origin, why),
              "try again later"};
    case CURLE_PEER_FAILED_VERIFICATION:
      return {Failure::kUnreachable, fmt::format("the certificate of {} is not trusted", origin),
              "name a file that holds its authority in SSL_CERT_FILE"};
    default:
      return {Failure::kUnreachable, fmt::format("cannot reach {}: {}", origin, why),
              "check the URL, and that the server runs"};
  }
}

}  // namespace

std::string_view HttpHead::header(std::string_view name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? std::string_view() : found->second;
}

Transport::Transport() : handle_(curl().easy_init(), curl().easy_cleanup) {
  if (!handle_) throw EndpointError(Failure::kUnreachable, "cannot start libcurl");
}

HttpHead Transport::exchange(const HttpRequest& request, const Receiver& receive) {
  // Messages show only the origin, because the rest of a redirect's URL may hold a signature.
  const auto url = request.url.starts_with("http") ? Url::parse(request.url) : std::nullopt;
  if (!url) throw EndpointError(Failure::kRejected, "the URL is not of the form http[s]://HOST[:PORT]/PATH");

  Transfer transfer{handle_.get(), receive};
  curl().easy_reset(transfer.handle);
  const auto set = [&](CURLoption option, auto value) { curl().easy_setopt(transfer.handle, option, value); };
  set(CURLOPT_URL, request.url.c_str());
  set(CURLOPT_USERAGENT, OM_USER_AGENT);  // om-capture does not record requests from this agent.
  set(CURLOPT_ACCEPT_ENCODING, "");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
  set(CURLOPT_HEADERFUNCTION, &on_header);
  set(CURLOPT_HEADERDATA, &transfer);
  set(CURLOPT_WRITEFUNCTION, &on_body);
  set(CURLOPT_WRITEDATA, &transfer);
  if (request.timeout.count() > 0) {
    set(CURLOPT_TIMEOUT_MS, static_cast<long>(request.timeout.count()));
  } else {
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, kSilentSeconds);
  }
  if (request.body) {
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body->size()));
    set(CURLOPT_POSTFIELDS, request.body->data());
  }
  if (is_loopback(url->address.host)) set(CURLOPT_PROXY, "");
  // The curl command reads these variables; the library does not.
  for (const char* variable : {"SSL_CERT_FILE", "CURL_CA_BUNDLE"}) {
    if (const auto file = environment(variable)) set(CURLOPT_CAINFO, file->c_str());
  }
  if (const auto folder = environment("SSL_CERT_DIR")) set(CURLOPT_CAPATH, folder->c_str());

  const std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(curl().slist_append(nullptr, "Expect:"),
                                                                   curl().slist_free_all);
  for (const std::string& header : request.headers) curl().slist_append(headers.get(), header.c_str());
  set(CURLOPT_HTTPHEADER, headers.get());

  const CURLcode code = curl().easy_perform(transfer.handle);
  if (transfer.thrown) std::rethrow_exception(transfer.thrown);
  if (code != CURLE_OK) throw transfer_failure(code, url->origin());
  const char* redirect = nullptr;
  curl().easy_getinfo(transfer.handle, CURLINFO_REDIRECT_URL, &redirect);
  if (redirect != nullptr) transfer.head.redirect = redirect;
  return std::move(transfer.head);
}

std::optional<std::int64_t> parse_http_date(const std::string& text) {
  const std::int64_t seconds = curl().getdate(text.c_str(), nullptr);
  return seconds < 0 ? std::nullopt : std::optional(seconds);
}

}  // namespace om
