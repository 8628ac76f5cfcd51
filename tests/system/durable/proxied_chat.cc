#include "tests/system/durable/proxied_chat.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <csignal>

#include "common/base/util/hash.h"
#include "common/base/util/strings.h"

namespace om::test {
namespace {

File adopt_socket(int descriptor) {
  if (descriptor < 0) throw SystemError("a socket", "open");
  ::fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  const timeval timeout{.tv_sec = 60};
  ::setsockopt(descriptor, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
  return File::adopt(descriptor, "a socket");
}

// `attach` is bind() or connect().
File socket_at(std::uint16_t port, int (*attach)(int, const sockaddr*, socklen_t)) {
  File socket = adopt_socket(::socket(AF_INET, SOCK_STREAM, 0));
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_port = htons(port);
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  if (attach(socket.descriptor(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0)
    throw SystemError("loopback", "reach");
  return socket;
}

std::string http_message(std::string_view first_line, const std::string& body) {
  return fmt::format(
      "{}\r\nHost: 127.0.0.1\r\nConnection: close\r\nContent-Type: application/json\r\n"
      "Content-Length: {}\r\n\r\n{}\n",
      first_line, body.size() + 1, body);
}

// Reads to the end of the body or of the connection.
std::string read_message(const File& socket) {
  std::string text;
  std::array<char, 4096> piece{};
  while (!text.ends_with("}\n")) {
    const ssize_t size = ::recv(socket.descriptor(), piece.data(), piece.size(), 0);
    if (size <= 0) break;
    text.append(piece.data(), static_cast<std::size_t>(size));
  }
  return text;
}

}  // namespace

ProxiedChat::ProxiedChat(const Sandbox& box) : box_(box), service_(socket_at(0, ::bind)) {
  sockaddr_in address{};
  socklen_t size = sizeof address;
  ::listen(service_.descriptor(), SOMAXCONN);
  ::getsockname(service_.descriptor(), reinterpret_cast<sockaddr*>(&address), &size);
  box.write(".onememory/config.json",
            fmt::format(R"({{"capture":{{"routes":{{"local":"http://127.0.0.1:{}"}}}}}})",
                        ntohs(address.sin_port)));
}

void ProxiedChat::connect_to(Process& proxy) {
  errors.clear();
  std::string line;
  while (!contains(line = proxy.read_error_line(), "listening on ")) errors += line + '\n';
  proxy_port_ = parse_integer<std::uint16_t>(line.substr(line.rfind(':') + 1)).value();
}

void ProxiedChat::say(const std::string& words) const {
  File client = socket_at(proxy_port_, ::connect);
  client.write(
      http_message("POST /local/v1/chat/completions HTTP/1.1",
                   fmt::format(R"({{"model":"m","messages":[{{"role":"user","content":"{}"}}]}})", words)));
  // Skip stale connections from a proxy that was killed.
  for (;;) {
    std::array<pollfd, 2> ends{{{service_.descriptor(), POLLIN, 0}, {client.descriptor(), POLLIN, 0}}};
    ::poll(ends.data(), ends.size(), 60'000);
    if (ends[0].revents == 0) throw Error("the proxy has not passed the request on");
    File upstream = adopt_socket(::accept(service_.descriptor(), nullptr, nullptr));
    if (!contains(read_message(upstream), words)) continue;
    upstream.write(
        http_message("HTTP/1.1 200 OK",
                     fmt::format(R"({{"id":"chatcmpl-{}","choices":[{{"index":0,"finish_reason":"stop",)"
                                 R"("message":{{"role":"assistant","content":"{}"}}}}]}})",
                                 to_hex(hash(words)), words)));
    read_message(client);
    return;
  }
}

std::string ProxiedChat::drain_spool() {
  Process proxy = box_.start(proxy_command());
  connect_to(proxy);
  proxy.signal(SIGTERM);
  return proxy.finish().out;
}

}  // namespace om::test
