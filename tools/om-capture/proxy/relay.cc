#include "tools/om-capture/proxy/relay.h"

#include <optional>
#include <utility>

namespace om::capture {
namespace {

// The two streams keep a Relay alive through its two listeners.
class Relay : public std::enable_shared_from_this<Relay> {
 public:
  Relay(std::shared_ptr<Stream> client, Head request, Recorder& recorder)
      : client_(std::move(client)), request_(std::move(request)), recorder_(recorder) {}

  void start(const Destination& destination, Pool& pool) {
    if (destination.recorded) {
      tap_.emplace(recorder_, wire::Request{request_.method, destination.url, request_.headers, now(),
                                            destination.compatible});
    }
    client_->listen({shared_from_this(), &from_client_});
    pool.open(destination.url, request_.is_websocket,
              [self = shared_from_this()](std::shared_ptr<Stream> server, const Problem& problem) {
                if (server) {
                  self->send_request(std::move(server));
                } else {
                  self->fail(problem);
                }
              });
  }

 private:
  static void pass(std::string_view bytes, Stream& from, Stream& to) {
    to.send_data(bytes);
    if (to.backlog() > kHighWater) from.pause(true);
  }

  void send_request(std::shared_ptr<Stream> server) {
    server->send_head(request_);
    if (over_) return server->reset(Closure::kBroken);
    server_ = std::move(server);
    server_->listen({shared_from_this(), &from_server_});
    client_->pause(false);
    pass(std::exchange(early_body_, {}), *client_, *server_);
    if (request_trailers_) server_->send_end(*request_trailers_);
    request_.headers = {};
  }

  void fail(const Problem& problem) {
    if (std::exchange(over_, true)) return;
    recorder_.warn(problem);
    respond(*client_, 502, "om-capture: " + describe(problem) + "\n");
    tap_.reset();
  }

  struct FromClient final : Stream::Listener {
    explicit FromClient(Relay& owner) : relay(owner) {}

    void on_data(std::string_view bytes) override {
      if (relay.tap_) relay.tap_->request_data(bytes);
      if (relay.server_) {
        pass(bytes, *relay.client_, *relay.server_);
      } else if (!relay.over_ && relay.early_body_.append(bytes).size() > kHighWater) {
        relay.client_->pause(true);
      }
    }
    void on_end(const Headers& trailers) override {
      if (relay.tap_) relay.tap_->request_end();
      relay.request_trailers_ = trailers;
      if (relay.server_) relay.server_->send_end(trailers);
    }
    void on_drained() override {
      if (relay.server_) relay.server_->pause(false);
    }
    void on_closed(Closure /*closure*/) override {
      relay.over_ = true;
      relay.tap_.reset();
      const bool is_whole = relay.response_ended_ && relay.request_trailers_;
      if (relay.server_ && !is_whole) relay.server_->reset(Closure::kBroken);
    }

    Relay& relay;
  };

  struct FromServer final : Stream::Listener {
    explicit FromServer(Relay& owner) : relay(owner) {}

    void on_head(const Head& head) override {
      relay.client_->send_head(head);
      if (head.is_interim()) return;
      relay.response_started_ = true;
      if (relay.tap_) relay.tap_->response_head(head.status, head.headers);
    }
    void on_data(std::string_view bytes) override {
      pass(bytes, *relay.server_, *relay.client_);
      if (relay.tap_) relay.tap_->response_data(bytes);
    }
    void on_end(const Headers& trailers) override {
      relay.response_ended_ = true;
      relay.client_->send_end(trailers);
      if (relay.request_trailers_) relay.tap_.reset();
    }
    void on_drained() override { relay.client_->pause(false); }
    void on_closed(Closure closure) override {
      if (!relay.response_started_ && closure != Closure::kRefused) {
        relay.fail({.cause = relay.request_.authority + " closed the connection without an answer"});
      } else if (!relay.response_ended_) {
        // The client sees the same failure as without a proxy, and can decide whether to retry.
        relay.client_->reset(closure);
      }
      relay.over_ = true;
      relay.server_.reset();
      relay.client_->pause(false);
    }

    Relay& relay;
  };

  std::shared_ptr<Stream> client_;
  std::shared_ptr<Stream> server_;
  Head request_;
  Recorder& recorder_;
  std::optional<Recorder::Tap> tap_;
  FromClient from_client_{*this};
  FromServer from_server_{*this};
  std::string early_body_;                   // Request data that arrived before the server was connected.
  std::optional<Headers> request_trailers_;  // Set once the request has ended.
  bool response_started_ = false;
  bool response_ended_ = false;
  bool over_ = false;
};

// One direction of a tunnel.
class Pipe final : public Channel::Listener {
 public:
  Pipe(std::shared_ptr<Channel> from, std::shared_ptr<Channel> to, std::shared_ptr<int> open_directions)
      : from_(std::move(from)), to_(std::move(to)), open_directions_(std::move(open_directions)) {}

  void on_data(std::string_view bytes) override {
    to_->write(bytes);
    if (to_->backlog() > kHighWater) from_->pause(true);
  }

  void on_end(const std::string& failure) override {
    if (failure.empty() && --*open_directions_ > 0) return to_->end_writing();
    from_->close();
    to_->close();
  }

  void on_drained() override { to_->pause(false); }

 private:
  std::shared_ptr<Channel> from_;
  std::shared_ptr<Channel> to_;
  std::shared_ptr<int> open_directions_;
};

}  // namespace

void relay(const std::shared_ptr<Stream>& client, Head request, const Destination& destination, Pool& pool,
           Recorder& recorder) {
  std::make_shared<Relay>(client, std::move(request), recorder)->start(destination, pool);
}

void tunnel(const Handover& client, const Handover& server) {
  const auto open_directions = std::make_shared<int>(2);
  client.channel->listen(std::make_shared<Pipe>(client.channel, server.channel, open_directions));
  server.channel->listen(std::make_shared<Pipe>(server.channel, client.channel, open_directions));
  server.channel->write(client.unread);
  client.channel->write(server.unread);
}

}  // namespace om::capture
