#include "common/base/net/loop.h"

#include <fcntl.h>

#include <array>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <csignal>
#include <deque>
#include <list>
#include <thread>
#include <unordered_set>
#include <utility>
#include <vector>

#include "common/base/os/file.h"
#include "common/base/os/socket.h"

namespace om {
namespace {

namespace asio = boost::asio;
using namespace std::chrono_literals;
using ErrorCode = boost::system::error_code;
using Tcp = asio::ip::tcp;

// With a concrete executor type, operations avoid the cost of a type-erased one.
using Executor = asio::io_context::executor_type;
using TcpSocket = asio::basic_stream_socket<Tcp, Executor>;
using SteadyTimer = asio::basic_waitable_timer<std::chrono::steady_clock,
                                               asio::wait_traits<std::chrono::steady_clock>, Executor>;

// Waking up costs more CPU time than relaying an event. So while small reads follow each other within
// kBurstGap, the loop sleeps briefly and then handles several at once.
constexpr auto kBurstGap = 750us;
constexpr auto kBurstSleep = 400us;
constexpr std::size_t kSmallRead = 8 * kKiB;
constexpr int kBurstReads = 3;

// Asio lets child processes inherit its sockets, and an om-dream that om-serve starts may outlive it.
void close_on_exec(int socket) { ::fcntl(socket, F_SETFD, FD_CLOEXEC); }

}  // namespace

struct Loop::State {
  void run_deferred() {
    while (!deferred.empty()) {
      const Task task = std::move(deferred.front());
      deferred.pop_front();
      task();
    }
  }

  Timer after(std::chrono::milliseconds delay, Task task) {
    auto timer = std::make_shared<SteadyTimer>(context.get_executor(), delay);
    timer->async_wait([wanted = std::weak_ptr(timer), task = std::move(task)](ErrorCode error) {
      if (!error && !wanted.expired()) task();
    });
    return timer;
  }

  // Declared before the context, whose pending handlers own sockets that remove themselves from this set.
  std::unordered_set<Channel*> sockets;
  std::deque<Task> deferred;
  bool in_burst = false;
  asio::io_context context{1};
  asio::signal_set signals{context};
};

namespace {

class Socket final : public Channel, public std::enable_shared_from_this<Socket> {
 public:
  Socket(Loop::State& loop, TcpSocket socket) : loop_(loop), socket_(std::move(socket)) {
    close_on_exec(socket_.native_handle());
    // Routers drop idle connections, and a model may take minutes to answer.
    keep_alive(socket_.native_handle(), 45);
    ErrorCode ignored;
    socket_.set_option(Tcp::no_delay(true), ignored);
    socket_.non_blocking(true, ignored);
    loop_.sockets.insert(this);
  }
  ~Socket() override { loop_.sockets.erase(this); }

  void listen(std::shared_ptr<Listener> listener) override {
    listener_ = std::move(listener);
    pause(false);
    // The previous listener was told that the peer has finished, so tell the new one too.
    if (peer_ended_) defer([](Socket& self) { self.notify_end(); });
  }

  void write(std::string_view bytes) override {
    if (ending_) return;
    quick_reads_ = 0;  // Ends a burst, so that the peer's answer to this is not delayed.
    output_.push(bytes);
    flush_soon();
  }

  std::size_t backlog() const override { return output_.size(); }

  void pause(bool paused) override {
    paused_ = paused && !closed_;
    read();
  }

  void end_writing() override {
    ending_ = true;
    flush_soon();
  }

  void close() override {
    if (std::exchange(closed_, true)) return;
    // The listener may be the caller, so it is released later.
    loop_.deferred.emplace_back([listener = std::exchange(listener_, nullptr)] {});
    end_writing();
    pause(false);
  }

  void abort() override {
    close();
    defer([](Socket& self) { self.fail("aborted"); });
  }

  void fail(const std::string& failure) {
    ErrorCode ignored;
    socket_.close(ignored);
    linger_.reset();
    closed_ = ending_ = peer_ended_ = true;
    if (const auto listener = std::exchange(listener_, nullptr)) listener->on_end(failure);
  }

 private:
  void defer(void (*action)(Socket&)) {
    loop_.deferred.emplace_back([self = shared_from_this(), action] { action(*self); });
  }

  void notify_end() {
    if (const auto listener = listener_) listener->on_end("");
  }

  void read() {
    if (reading_ || paused_ || peer_ended_) return;
    reading_ = true;
    socket_.async_read_some(
        asio::buffer(*input_),
        [self = shared_from_this()](ErrorCode error, std::size_t size) { self->deliver(error, size); });
  }

  void deliver(ErrorCode error, std::size_t size) {
    if (error == asio::error::eof) {
      peer_ended_ = true;
      linger_.reset();
      return notify_end();
    }
    if (error) return fail(error.message());
    note_read(size);
    if (const auto listener = listener_) listener->on_data({input_->data(), size});
    // Pass these bytes on before asking for more.
    loop_.run_deferred();
    reading_ = false;
    read();
  }

  void note_read(std::size_t size) {
    const auto time = std::chrono::steady_clock::now();
    const bool is_quick = time - std::exchange(last_read_, time) < kBurstGap && size < kSmallRead;
    quick_reads_ = is_quick ? std::min(quick_reads_ + 1, kBurstReads) : 0;
    loop_.in_burst = quick_reads_ == kBurstReads;
  }

  void flush_soon() {
    if (!std::exchange(flushing_, true)) defer([](Socket& self) { self.flush(); });
  }

  void flush() {
    ErrorCode error;
    while (!output_.empty() && !error) {
      output_.pop(socket_.write_some(asio::buffer(output_.view().data(), output_.size()), error));
    }
    if (error == asio::error::would_block) {
      return socket_.async_wait(Tcp::socket::wait_write,
                                [self = shared_from_this()](ErrorCode) { self->flush(); });
    }
    flushing_ = false;
    if (error && peer_ended_) return fail(error.message());
    // A server may respond and close without reading the whole request, so only a failed read ends the
    // channel.
    if (error) output_ = {};
    if (ending_) socket_.shutdown(Tcp::socket::shutdown_send, error);
    // Closing with input unread would reset the connection, and the peer could lose what it was just sent.
    if (closed_ && !peer_ended_)
      linger_ = loop_.after(5s, [self = shared_from_this()] { self->fail("closed"); });
    if (const auto listener = listener_) listener->on_drained();
  }

  using Buffer = std::array<char, 32 * kKiB>;

  Loop::State& loop_;
  TcpSocket socket_;
  std::shared_ptr<Listener> listener_;
  std::unique_ptr<Buffer> input_{new Buffer};  // Not zeroed, so unused pages take no memory.
  ByteQueue output_;
  Loop::Timer linger_;
  std::chrono::steady_clock::time_point last_read_;
  int quick_reads_ = 0;
  bool reading_ = false;
  bool paused_ = false;
  bool flushing_ = false;
  bool ending_ = false;
  bool closed_ = false;
  bool peer_ended_ = false;
};

class Acceptor : public std::enable_shared_from_this<Acceptor> {
 public:
  Acceptor(Loop::State& loop, const Address& address, Loop::Connected accepted)
      : loop_(loop), acceptor_(loop.context.get_executor()), accepted_(std::move(accepted)) {
    ErrorCode error;
    const Tcp::endpoint endpoint(asio::ip::make_address(address.host, error), address.port);
    if (!error) acceptor_.open(endpoint.protocol(), error);
    if (!error) acceptor_.set_option(Tcp::acceptor::reuse_address(true), error);
    if (!error) acceptor_.bind(endpoint, error);
    if (!error) acceptor_.listen(Tcp::acceptor::max_listen_connections, error);
    if (error) throw SystemError(address.text(), "listen", error.value());
    close_on_exec(acceptor_.native_handle());
  }

  std::uint16_t port() const { return acceptor_.local_endpoint().port(); }

  void accept() {
    acceptor_.async_accept([this, self = shared_from_this()](ErrorCode error, TcpSocket socket) {
      if (error) {
        // Most likely there are no free descriptors. Retrying at once would be a busy loop.
        accepted_(nullptr, error.message());
        retry_ = loop_.after(100ms, [self] { self->accept(); });
      } else {
        const Peer peer = peer_of(socket.native_handle());
        if (peer != Peer::kGone) {
          accepted_(std::make_shared<Socket>(loop_, std::move(socket)),
                    peer == Peer::kOwnUser ? "" : "it comes from another user of this machine");
        }
        accept();
      }
    });
  }

 private:
  Loop::State& loop_;
  asio::basic_socket_acceptor<Tcp, Executor> acceptor_;
  Loop::Connected accepted_;
  Loop::Timer retry_;
};

// Tries a host's addresses in parallel as browsers do (RFC 8305), so that broken IPv6 causes only a short
// delay.
class Connector : public std::enable_shared_from_this<Connector> {
 public:
  Connector(Loop::State& loop, Loop::Connected connected)
      : loop_(loop), resolver_(loop.context.get_executor()), connected_(std::move(connected)) {}

  void start(const Address& address) {
    deadline_ =
        loop_.after(30s, [self = shared_from_this()] { self->end(nullptr, "no answer in 30 seconds"); });
    ErrorCode is_name;
    const asio::ip::address literal = asio::ip::make_address(address.host, is_name);
    if (!is_name) {
      untried_.emplace_back(literal, address.port);
      return try_next();
    }
    resolver_.async_resolve(
        address.host, std::to_string(address.port), Tcp::resolver::numeric_service,
        [this, self = shared_from_this()](ErrorCode error, const Tcp::resolver::results_type& found) {
          if (error || found.empty()) return end(nullptr, error.message());
          for (const auto& entry : found) untried_.push_back(entry.endpoint());
          try_next();
        });
  }

 private:
  void try_next() {
    if (untried_.empty() || !connected_) return;
    const auto attempt = attempts_.emplace(attempts_.end(), loop_.context.get_executor());
    attempt->async_connect(untried_.front(), [this, self = shared_from_this(), attempt](ErrorCode error) {
      if (!connected_) return;
      if (!error) return end(std::make_shared<Socket>(loop_, std::move(*attempt)), "");
      attempts_.erase(attempt);
      try_next();
      if (attempts_.empty()) end(nullptr, error.message());
    });
    untried_.pop_front();
    if (!untried_.empty()) stagger_ = loop_.after(250ms, [self = shared_from_this()] { self->try_next(); });
  }

  void end(std::shared_ptr<Channel> channel, const std::string& failure) {
    attempts_.clear();
    stagger_.reset();
    deadline_.reset();
    if (const auto connected = std::exchange(connected_, nullptr)) connected(std::move(channel), failure);
  }

  Loop::State& loop_;
  asio::ip::basic_resolver<Tcp, Executor> resolver_;
  Loop::Connected connected_;
  std::deque<Tcp::endpoint> untried_;
  std::list<TcpSocket> attempts_;
  Loop::Timer stagger_;
  Loop::Timer deadline_;
};

}  // namespace

Loop::Loop() : state_(std::make_unique<State>()) {}
Loop::~Loop() = default;

Address Loop::listen(const Address& address, Connected accepted) {
  const auto acceptor = std::make_shared<Acceptor>(*state_, address, std::move(accepted));
  acceptor->accept();
  return {address.host, acceptor->port()};
}

void Loop::connect(const Address& address, Connected connected) {
  std::make_shared<Connector>(*state_, std::move(connected))->start(address);
}

void Loop::defer(Task task) { state_->deferred.push_back(std::move(task)); }

void Loop::post(Task task) { asio::post(state_->context, std::move(task)); }

Loop::Timer Loop::after(std::chrono::milliseconds delay, Task task) {
  return state_->after(delay, std::move(task));
}

void Loop::stop_on_signals() {
  for (const int number : {SIGINT, SIGTERM}) state_->signals.add(number);
  // Under nohup, a hangup stays ignored.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) state_->signals.add(SIGHUP);
  state_->signals.async_wait([this](ErrorCode error, int /*number*/) {
    if (error) return;
    state_->signals.clear();
    stop();
  });
}

void Loop::run(Wakeups wakeups) {
  const auto busy = asio::make_work_guard(state_->context);
  do {
    state_->run_deferred();
    if (wakeups == Wakeups::kImmediate || !state_->in_burst) continue;
    while (state_->context.poll_one() != 0) state_->run_deferred();
    if (std::exchange(state_->in_burst, false)) std::this_thread::sleep_for(kBurstSleep);
  } while (state_->context.run_one() != 0);

  std::vector<std::shared_ptr<Socket>> open;
  for (Channel* channel : state_->sockets) open.push_back(static_cast<Socket*>(channel)->shared_from_this());
  for (const auto& socket : open) socket->fail("the server is stopping");
  state_->run_deferred();
}

void Loop::stop() { state_->context.stop(); }

}  // namespace om
