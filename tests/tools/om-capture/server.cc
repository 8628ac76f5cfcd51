#include "tests/tools/om-capture/server.h"

#include <utility>

#include "common/store/files/capture_files.h"

namespace om::test {
namespace {

struct CallReader final : capture::Stream::Listener {
  void on_data(std::string_view bytes) override { call->body += bytes; }
  void on_end(const Headers& /*trailers*/) override { arrived(call); }
  void on_closed(capture::Closure /*closure*/) override { call->closed = true; }

  Server::CallPointer call = std::make_shared<Call>();
  std::function<void(const Server::CallPointer&)> arrived;
};

}  // namespace

Server::Server(const std::string& host, Protocol protocol, Script script)
    : script_(std::move(script)), tls_(loop_, protocol == Protocol::kHttp2) {
  const capture::RequestHandler handler = [this](const std::shared_ptr<capture::Stream>& stream, Head head) {
    receive(stream, std::move(head));
  };
  address_ = loop_.listen({"127.0.0.1", 0}, [this, host, protocol, handler](std::shared_ptr<Channel> channel,
                                                                            const std::string&) {
    if (!channel) return;
    if (protocol == Protocol::kPlain) return serve_http1(loop_, std::move(channel), handler);
    tls_.accept(
        {std::move(channel)}, authority_.identity_for(host), [this, handler](const capture::Link& link) {
          if (link.channel)
            (link.is_http2 ? capture::serve_http2 : capture::serve_http1)(loop_, link.channel, handler);
        });
  });
  if (!script_) poll();
  thread_ = std::thread([this] { loop_.run(); });
}

Server::~Server() {
  loop_.stop();
  thread_.join();
}

Path Server::root() const { return capture::ca_certificate_path(Store(sandbox_.store())); }

void Server::receive(const std::shared_ptr<capture::Stream>& stream, Head head) {
  const auto reader = std::make_shared<CallReader>();
  *reader->call = {.head = std::move(head), .stream = stream};
  reader->arrived = [this](const CallPointer& call) {
    script_ ? script_(loop_, call) : calls_.push_back(call);
  };
  stream->listen(reader);
}

void Server::poll() {
  const std::lock_guard lock(mutex_);
  if (task_ != nullptr && (*task_)()) {
    task_ = nullptr;
    done_.notify_one();
  }
  poller_ = loop_.after(std::chrono::milliseconds(1), [this] { poll(); });
}

void Server::until(const std::function<bool()>& task) {
  std::unique_lock lock(mutex_);
  task_ = &task;
  if (done_.wait_for(lock, std::chrono::seconds(60), [this] { return task_ == nullptr; })) return;
  task_ = nullptr;
  throw Error("the server waited in vain");
}

void Server::run(const std::function<void()>& task) {
  until([&] {
    task();
    return true;
  });
}

Server::CallPointer Server::next() {
  CallPointer call;
  until([&] {
    if (calls_.empty()) return false;
    call = calls_.front();
    calls_.pop_front();
    return true;
  });
  return call;
}

void Server::start(const CallPointer& call, int status, const Headers& headers) {
  const bool upgrades = status == 101;
  run([&] {
    call->stream->send_head({.status = status,
                             .headers = upgrades ? Headers() : headers,
                             .has_body = !upgrades,
                             .is_websocket = upgrades});
  });
}

void Server::send(const CallPointer& call, std::string_view bytes) {
  run([&] { call->stream->send_data(bytes); });
}

void Server::end(const CallPointer& call) {
  run([&] { call->stream->send_end({}); });
}

Server::CallPointer Server::replay(const WireCase& given) {
  CallPointer call = next();
  start(call, given.status, given.response_headers);
  const std::size_t piece = given.response_body.size() / 7 + 1;
  for (std::size_t at = 0; at < given.response_body.size(); at += piece)
    send(call, given.response_body.substr(at, piece));
  end(call);
  return call;
}

}  // namespace om::test
