#include "tools/om-serve/http/server.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <microhttpd.h>
#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "common/base/os/socket.h"
#include "common/base/util/limits.h"
#include "common/base/util/strings.h"
#include "tools/om-serve/http/deadlines.h"

namespace om::serve {
namespace {

constexpr unsigned kMostConnections = 200;     // macOS gives a process 256 descriptors.
constexpr std::size_t kHeadBytes = 64 * kKiB;  // The library answers 414 or 431 to a head that does not fit.

File new_socket(const Address& address) {
  const int descriptor = ::socket(contains(address.host, ":") ? AF_INET6 : AF_INET, SOCK_STREAM, 0);
  if (descriptor < 0) throw SystemError(address.text(), "listen");
  ::fcntl(descriptor, F_SETFD, FD_CLOEXEC);  // A dream that we start may outlive us.
  return File::adopt(descriptor, address.text());
}

Response too_large() {
  return Refusal(413, fmt::format("the body is over {} MiB", kMaxRecordBytes / kMiB), "send it in parts")
      .response();
}

std::string too_slow(std::chrono::milliseconds patience) {
  const std::string cause = fmt::format("the request did not arrive within {} ms", patience.count());
  const std::string body = Refusal(408, cause, "see serve.timeout in om-serve(1)").response().body;
  return fmt::format(
      "HTTP/1.1 408 Request Timeout\r\nConnection: close\r\nContent-Type: {}\r\nContent-Length: {}\r\n\r\n{}",
      kJson, body.size(), body);
}

// Closing a socket that has unread input resets it, and a client that is still sending would never see why it
// was refused.
void drain(int socket) {
  ::shutdown(socket, SHUT_WR);
  std::array<char, 16 * kKiB> unwanted{};
  pollfd input{.fd = socket, .events = POLLIN};
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  while (std::chrono::steady_clock::now() < end && ::poll(&input, 1, 500) > 0) {
    if (::read(socket, unwanted.data(), unwanted.size()) <= 0) return;
  }
}

int socket_of(MHD_Connection* connection) {
  return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

Request head_of(MHD_Connection* connection, const char* method, const char* path) {
  Request head{.method = method, .path = path};
  const auto take = [](void* context, MHD_ValueKind kind, const char* name, std::size_t name_size,
                       const char* value, std::size_t value_size) {
    Request& request = *static_cast<Request*>(context);
    if (kind == MHD_HEADER_KIND) {
      request.headers.add({name, name_size}, trim({value, value_size}));
    } else if (name_size != 0) {
      request.query.emplace_back(std::string_view(name, name_size), std::string_view(value, value_size));
    }
    return MHD_YES;
  };
  MHD_get_connection_values_n(connection, MHD_HEADER_KIND, take, &head);
  MHD_get_connection_values_n(connection, MHD_GET_ARGUMENT_KIND, take, &head);
  return head;
}

}  // namespace

Listener::Listener(const Address& wanted) : socket(new_socket(wanted)), address(wanted) {
  const addrinfo hints{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (::getaddrinfo(wanted.host.c_str(), std::to_string(wanted.port).c_str(), &hints, &found) != 0)
    throw Error(wanted.text() + " is no address");
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> place(found, ::freeaddrinfo);

  const int yes = 1;
  const int descriptor = socket.descriptor();
  ::setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  if (::bind(descriptor, place->ai_addr, place->ai_addrlen) != 0 || ::listen(descriptor, SOMAXCONN) != 0) {
    throw Error(fmt::format("cannot listen on {}: {}", wanted.text(), std::strerror(errno)),
                "if om-serve is not running already, choose another port with --listen");
  }
  sockaddr_in6 bound{};  // An IPv4 address is shorter, and has its port in the same place.
  socklen_t size = sizeof bound;
  ::getsockname(descriptor, reinterpret_cast<sockaddr*>(&bound), &size);
  address.port = ntohs(bound.sin6_port);
}

class Server::Daemon {
 public:
  Daemon(const Listener& listener, Handler& handler, Options options)
      : handler_(handler),
        headers_(std::move(options.headers)),
        deadlines_(options.patience, too_slow(options.patience)) {
    // This one is for a client that stops reading.
    const auto idle = static_cast<unsigned>(options.patience / std::chrono::seconds(1)) + 30;
    // clang-format off
    daemon_.reset(MHD_start_daemon(
        MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL | MHD_USE_ITC,
        0, nullptr, nullptr, &on_request, this,
        MHD_OPTION_LISTEN_SOCKET, ::fcntl(listener.socket.descriptor(), F_DUPFD_CLOEXEC, 0),
        MHD_OPTION_CONNECTION_LIMIT, kMostConnections,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, kHeadBytes,
        MHD_OPTION_CONNECTION_TIMEOUT, idle,
        MHD_OPTION_THREAD_STACK_SIZE, 8 * kMiB,  // As much as the other tools have; macOS would give 512 KiB.
        MHD_OPTION_NOTIFY_CONNECTION, &on_connection, this,
        MHD_OPTION_URI_LOG_CALLBACK, &on_first_line, this,
        MHD_OPTION_NOTIFY_COMPLETED, &on_completed, this,
        MHD_OPTION_END));
    // clang-format on
    if (!daemon_) throw SystemError(listener.address.text(), "serve");
  }

 private:
  // The library holds one from a request's head until its response has gone.
  struct Exchange {
    Request request;
    bool overflowed = false;
    bool cut_short = false;
  };

  static Daemon& self(void* context) { return *static_cast<Daemon*>(context); }

  static void on_connection(void* context, MHD_Connection* connection, void** /*state*/,
                            MHD_ConnectionNotificationCode code) {
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
      self(context).deadlines_.start(socket_of(connection), Deadlines::Awaited::kFirstLine);
    } else {
      self(context).deadlines_.stop(socket_of(connection));
    }
  }

  static void* on_first_line(void* context, const char* /*target*/, MHD_Connection* connection) {
    self(context).deadlines_.start(socket_of(connection), Deadlines::Awaited::kRest);
    return nullptr;
  }

  // Called with the head, then with each piece of the body, then with none.
  static MHD_Result on_request(void* context, MHD_Connection* connection, const char* path,
                               const char* method, const char* /*version*/, const char* piece,
                               std::size_t* size, void** state) try {
    if (*state == nullptr) {
      auto* exchange = new Exchange{head_of(connection, method, path)};
      *state = exchange;
      return self(context).begin(connection, *exchange);
    }
    Exchange& exchange = *static_cast<Exchange*>(*state);
    if (*size == 0) return self(context).finish(connection, exchange);
    exchange.overflowed = exchange.overflowed || exchange.request.body.size() + *size > kMaxRecordBytes;
    if (!exchange.overflowed) exchange.request.body.append(piece, *size);
    *size = 0;
    return MHD_YES;
  } catch (const std::bad_alloc&) {
    return MHD_NO;
  }

  static void on_completed(void* context, MHD_Connection* connection, void** state,
                           MHD_RequestTerminationCode code) {
    const std::unique_ptr<Exchange> exchange(static_cast<Exchange*>(std::exchange(*state, nullptr)));
    if (code != MHD_REQUEST_TERMINATED_COMPLETED_OK) return;
    if (exchange && exchange->cut_short) drain(socket_of(connection));
    self(context).deadlines_.start(socket_of(connection), Deadlines::Awaited::kFirstLine);
  }

  MHD_Result begin(MHD_Connection* connection, Exchange& exchange) {
    // Another user may have come by the token, as by listening on our port while we were down.
    std::optional<Response> refusal =
        peer_of(socket_of(connection)) == Peer::kOwnUser
            ? handler_.screen(exchange.request)
            : Refusal(403, "om-serve serves only the user who runs it").response();
    const auto length = parse_integer<std::uint64_t>(exchange.request.headers.get("Content-Length"));
    if (!refusal && length > kMaxRecordBytes) refusal = too_large();
    if (!refusal) return MHD_YES;
    exchange.cut_short = true;
    return deadlines_.stop(socket_of(connection)) ? send(connection, *refusal) : MHD_NO;
  }

  MHD_Result finish(MHD_Connection* connection, const Exchange& exchange) {
    if (!deadlines_.stop(socket_of(connection))) return MHD_NO;
    return send(connection, exchange.overflowed ? too_large() : handler_.answer(exchange.request));
  }

  MHD_Result send(MHD_Connection* connection, const Response& response) const {
    const std::unique_ptr<MHD_Response, void (*)(MHD_Response*)> reply(
        MHD_create_response_from_buffer(response.body.size(), const_cast<char*>(response.body.data()),
                                        MHD_RESPMEM_MUST_COPY),
        MHD_destroy_response);
    if (!reply) return MHD_NO;
    const auto add = [&](const Header& header) {
      MHD_add_response_header(reply.get(), header.name.c_str(), header.value.c_str());
    };
    if (!response.body.empty()) add({"Content-Type", std::string(response.type)});
    for (const Header& header : headers_) add(header);
    for (const Header& header : response.headers) add(header);
    return MHD_queue_response(connection, response.status, reply.get());
  }

  Handler& handler_;
  std::vector<Header> headers_;
  Deadlines deadlines_;
  std::unique_ptr<MHD_Daemon, void (*)(MHD_Daemon*)> daemon_{nullptr, MHD_stop_daemon};
};

Server::Server(const Listener& listener, Handler& handler, Options options)
    : daemon_(std::make_unique<Daemon>(listener, handler, std::move(options))) {}

Server::~Server() = default;

}  // namespace om::serve
