#include "tools/om-capture/proxy/pool.h"

#include <utility>

namespace om::capture {

Pool::~Pool() {
  for (const auto& [origin, server] : servers_) {
    for (const auto& each : server.connections) {
      if (const auto connection = each.lock()) connection->close();
    }
  }
}

void Pool::open(const Url& url, bool is_websocket, Opened opened) {
  Server& server = servers_[url.origin()];
  std::erase_if(server.connections, [](const auto& each) { return each.expired(); });
  for (const auto& each : server.connections) {
    if (const auto connection = each.lock(); connection->has_room(is_websocket))
      return opened(connection->open_stream(), {});
  }
  const bool may_be_shared = url.secure && !is_websocket && !server.speaks_only_http1;
  if (may_be_shared && std::exchange(server.dialling, true))
    return server.waiting.push_back(std::move(opened));
  dialer_.dial(url, !is_websocket,
               [self = shared_from_this(), url, may_be_shared, opened = std::move(opened)](
                   Link link, const Problem& problem) {
                 self->connected(url, std::move(link), problem, opened, may_be_shared);
               });
}

void Pool::connected(const Url& url, Link link, const Problem& problem, const Opened& opened,
                     bool was_awaited) {
  Server& server = servers_[url.origin()];
  std::vector<Opened> waiting;
  if (was_awaited) {
    waiting.swap(server.waiting);
    server.dialling = false;
    server.speaks_only_http1 = link.channel && !link.is_http2;
  }
  if (!link.channel) {
    opened(nullptr, problem);
    for (const Opened& each : waiting) each(nullptr, problem);
    return;
  }
  const auto connection = (link.is_http2 ? connect_http2 : connect_http1)(loop_, std::move(link.channel));
  server.connections.push_back(connection);
  opened(connection->open_stream(), {});
  for (Opened& each : waiting) open(url, false, std::move(each));
}

}  // namespace om::capture
