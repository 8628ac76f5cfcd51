#include "tests/support/scripted_server.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <utility>

#include "common/base/util/strings.h"

namespace om::test {
namespace {

File own_socket(int descriptor) {
  if (descriptor < 0) throw SystemError("socket", "open");
  ::fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  return File::adopt(descriptor, "socket");
}

bool await_input(const File& socket, const std::atomic<bool>& unless) {
  pollfd watched{.fd = socket.descriptor(), .events = POLLIN};
  while (!unless) {
    if (::poll(&watched, 1, 5) > 0) return true;
  }
  return false;
}

ScriptedServer::Request parse_head(std::string_view head) {
  const auto lines = split(head, '\n');
  const auto first = split(lines.at(0), ' ');
  ScriptedServer::Request request{.method = std::string(first.at(0)), .path = std::string(first.at(1))};
  for (std::size_t n = 1; n < lines.size(); ++n) {
    const std::size_t colon = lines[n].find(':');
    request.headers[to_lower(lines[n].substr(0, colon))] = trim(lines[n].substr(colon + 1));
  }
  return request;
}

}  // namespace

ScriptedServer::ScriptedServer(Script script)
    : script_(std::move(script)), listener_(own_socket(::socket(AF_INET, SOCK_STREAM, 0))) {
  std::signal(SIGPIPE, SIG_IGN);
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof address;
  auto* general = reinterpret_cast<sockaddr*>(&address);
  if (::bind(listener_.descriptor(), general, size) != 0 || ::listen(listener_.descriptor(), 16) != 0 ||
      ::getsockname(listener_.descriptor(), general, &size) != 0)
    throw SystemError("socket", "listen");
  url_ = fmt::format("http://127.0.0.1:{}", ntohs(address.sin_port));
  thread_ = std::thread([this] {
    while (await_input(listener_, stopped_)) {
      try {
        serve(own_socket(::accept(listener_.descriptor(), nullptr, nullptr)));
      } catch (const SystemError&) {  // NOLINT(bugprone-empty-catch): a client may hang up at any time.
      }
    }
  });
}

ScriptedServer::ScriptedServer(std::vector<Reply> replies)
    : ScriptedServer([replies = std::move(replies), next = std::size_t{0}](const Request&) mutable {
        return replies.at(std::min(next++, replies.size() - 1));
      }) {}

ScriptedServer::~ScriptedServer() {
  released_ = true;
  stopped_ = true;
  thread_.join();
}

std::vector<ScriptedServer::Request> ScriptedServer::requests() const {
  const std::lock_guard lock(mutex_);
  return requests_;
}

void ScriptedServer::await(std::size_t count) const {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (requests().size() < count) {
    if (std::chrono::steady_clock::now() > deadline)
      throw Error("the expected requests did not arrive within a minute");
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

void ScriptedServer::serve(File client) {
  std::string received;
  const auto read_more = [&] {
    std::array<char, 16384> buffer{};
    const std::size_t size =
        await_input(client, stopped_) ? client.read_some(buffer.data(), buffer.size()) : 0;
    if (size == 0) throw SystemError("socket", "read", ECONNRESET);
    received.append(buffer.data(), size);
  };
  constexpr std::string_view kBlankLine = "\r\n\r\n";
  while (!contains(received, kBlankLine)) read_more();
  const std::size_t head_size = received.find(kBlankLine);
  Request request = parse_head(received.substr(0, head_size));
  received.erase(0, head_size + kBlankLine.size());
  const auto size = parse_integer<std::size_t>(request.headers["content-length"]).value_or(0);
  while (received.size() < size) read_more();
  request.body = std::move(received);
  request.time = std::chrono::steady_clock::now();
  {
    const std::lock_guard lock(mutex_);
    requests_.push_back(request);
  }

  const Reply reply = script_(request);
  if (reply.held && await_input(client, released_)) return;
  std::string head = fmt::format("HTTP/1.1 {} Scripted\r\nConnection: close\r\nContent-Length: {}\r\n",
                                 reply.status, reply.body.size());
  for (const std::string& header : reply.headers) head += header + "\r\n";
  client.write(head + "\r\n" + reply.body.substr(0, reply.body.size() / (reply.cut ? 2 : 1)));
}

}  // namespace om::test
