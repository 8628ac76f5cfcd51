#include "tools/om-serve/http/server.h"

#include <fmt/core.h>
#include <pthread.h>

#include <array>
#include <cstring>
#include <ctime>
#include <list>

#include "common/base/net/http1_parser.h"
#include "common/base/os/file.h"
#include "common/base/text/percent.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"

namespace om::serve {
namespace {

constexpr std::size_t kMostConnections = 200;  // macOS gives a process 256 descriptors.
constexpr std::size_t kLargestHead = 64 * kKiB;
constexpr std::chrono::seconds kExtraTimeToRead{30};

// A thread with the stack size of a main thread. On macOS a std::thread would get only 512 KiB.
class Worker {
 public:
  explicit Worker(std::function<void()> task) : task_(std::move(task)) {
    const auto run = [](void* worker) -> void* { return static_cast<Worker*>(worker)->task_(), nullptr; };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 8 * kMiB);
    const int failure = pthread_create(&thread_, &attributes, run, this);
    pthread_attr_destroy(&attributes);
    if (failure != 0) throw SystemError("a thread", "start", failure);
  }
  Worker(Worker&&) = delete;
  ~Worker() { pthread_join(thread_, nullptr); }

 private:
  std::function<void()> task_;
  pthread_t thread_{};
};

// What all connections share.
struct Shared {
  Loop& loop;
  Handler& handler;
  const Server::Options& options;
  std::size_t connections = 0;
  std::list<std::optional<Worker>> workers;
};

Response too_large() {
  return Refusal(413, fmt::format("the body is over {} MiB", kMaxRecordBytes / kMiB), "send it in parts")
      .response();
}

std::string http_date() {
  const std::time_t time = std::time(nullptr);
  std::tm fields{};
  std::array<char, 32> text{};
  return {text.data(),
          std::strftime(text.data(), text.size(), "%a, %d %b %Y %T GMT", gmtime_r(&time, &fields))};
}

// Reads a request, has a worker answer it, sends the response, and then reads the next request.
class Connection final : public Channel::Listener, public std::enable_shared_from_this<Connection> {
 public:
  Connection(Shared& shared, std::shared_ptr<Channel> channel, bool is_own_user)
      : shared_(shared), channel_(std::move(channel)), is_own_user_(is_own_user) {
    ++shared_.connections;
  }

  void start() {
    channel_->listen(shared_from_this());
    await_request();
  }

 private:
  enum class State { kIdle, kReadingHead, kReadingBody, kAnswering, kSending, kClosed };
  using Step = Http1Parser::Step;

  bool is_reading() const { return state_ < State::kAnswering; }

  void await_request() {
    state_ = State::kIdle;
    parser_ = Http1Parser::for_request();
    head_size_ = 0;
    deadline_ = shared_.loop.after(shared_.options.timeout, [this] { close(); });
    channel_->pause(false);
    on_data({});
  }

  void on_data(std::string_view bytes) override {
    input_.push(bytes);
    if (state_ == State::kIdle) {
      // Some clients send a line break after a body, which RFC 9112 tells a server to ignore.
      input_.pop(std::min(input_.view().find_first_not_of("\r\n"), input_.size()));
      if (!input_.empty()) begin_request();
    }
    while (is_reading() && parse_step()) continue;
    if (is_reading() && peer_ended_) close();
  }

  // The deadline is for the whole request. An idle timeout would never expire if bytes kept trickling in.
  void begin_request() {
    state_ = State::kReadingHead;
    deadline_ = shared_.loop.after(shared_.options.timeout, [this] {
      const auto cause =
          fmt::format("the request did not arrive within {} ms", shared_.options.timeout.count());
      refuse(Refusal(408, cause, "see serve.timeout in om-serve(1)").response());
    });
  }

  // Returns false if it needs more input.
  bool parse_step() {
    std::string_view rest = input_.view();
    const Step step = parser_->next(rest);
    if (step == Step::kData) request_.body += parser_->data;
    if (state_ == State::kReadingHead) head_size_ += input_.size() - rest.size();
    input_.pop(input_.size() - rest.size());

    if (state_ == State::kReadingHead &&
        head_size_ + (step == Step::kHead ? 0 : input_.size()) > kLargestHead) {
      const bool has_first_line = head_size_ > 0 || contains(input_.view(), "\n");
      const unsigned status = has_first_line && parser_->head.target.size() < kLargestHead ? 431 : 414;
      refuse(Refusal(status, fmt::format("the URL and headers are over {} KiB", kLargestHead / kKiB))
                 .response());
    } else if (step == Step::kMalformed) {
      refuse(Refusal(400, "the request is not valid HTTP/1.1",
                     "end lines with CR LF, and write a space in a URL as %20")
                 .response());
    } else if (request_.body.size() > kMaxRecordBytes) {
      refuse(too_large());
    } else if (step == Step::kHead) {
      read_head(parser_->head);
    } else if (step == Step::kEnd) {
      start_worker();
    }
    return step != Step::kNeedMore;
  }

  void read_head(const Head& head) {
    state_ = State::kReadingBody;
    const std::string_view target = head.target;
    const std::string_view path = target.substr(0, target.find('?'));
    request_ = {head.method, percent_decode(path),
                parse_form(target.substr(std::min(path.size() + 1, target.size()))), head.headers};
    // Another user may have obtained the token, for example by listening on this port while om-serve was
    // down.
    if (!is_own_user_) return refuse(Refusal(403, "om-serve serves only the user who runs it").response());
    if (const auto refusal = shared_.handler.screen(request_)) return refuse(*refusal);
    if (parse_integer<std::uint64_t>(head.headers.get("Content-Length")) > kMaxRecordBytes)
      return refuse(too_large());
    if (parser_->knows_chunks && head.headers.has_token("Expect", "100-continue"))
      channel_->write("HTTP/1.1 100 Continue\r\n\r\n");
  }

  void start_worker() {
    state_ = State::kAnswering;
    deadline_.reset();
    channel_->pause(true);
    const auto worker = shared_.workers.emplace(shared_.workers.end());
    try {
      worker->emplace(
          [&shared = shared_, worker, weak = weak_from_this(), request = std::exchange(request_, {})] {
            shared.loop.post([&shared, worker, weak, response = shared.handler.answer(request)] {
              if (const auto self = weak.lock(); self && self->state_ == State::kAnswering)
                self->send(response);
              shared.workers.erase(worker);
            });
          });
    } catch (const SystemError&) {
      shared_.workers.erase(worker);
      close();
    }
  }

  // The rest of the request is not read, so the connection cannot be reused.
  void refuse(const Response& response) {
    parser_->keeps_alive = false;
    send(response);
  }

  void send(const Response& response) {
    state_ = State::kSending;
    std::string head =
        fmt::format("HTTP/1.1 {} {}\r\nDate: {}\r\nConnection: {}\r\nContent-Length: {}\r\n", response.status,
                    reason_phrase(static_cast<int>(response.status)), http_date(),
                    parser_->keeps_alive ? "keep-alive" : "close", response.body.size());
    if (!response.body.empty()) head += fmt::format("Content-Type: {}\r\n", response.type);
    for (const auto* headers : {&shared_.options.headers, &response.headers}) {
      for (const auto& [name, value] : *headers)
        head += fmt::format("{}: {}\r\n", name, printable_line(value));
    }
    channel_->pause(true);
    channel_->write(head + "\r\n");
    if (parser_->head.method != "HEAD") channel_->write(response.body);
    abort_if_stalled();
  }

  // Drops a client that has stopped reading its response.
  void abort_if_stalled() {
    deadline_ =
        shared_.loop.after(shared_.options.timeout + kExtraTimeToRead, [this, before = channel_->backlog()] {
          if (channel_->backlog() < before) return abort_if_stalled();
          channel_->abort();
          close();
        });
  }

  void on_drained() override {
    if (state_ == State::kSending) parser_->keeps_alive ? await_request() : close();
  }

  // A client that has finished writing may still be waiting for its response.
  void on_end(const std::string& failure) override {
    peer_ended_ = true;
    if (is_reading() || !failure.empty()) close();
  }

  void close() {
    if (std::exchange(state_, State::kClosed) == State::kClosed) return;
    --shared_.connections;
    deadline_.reset();
    channel_->close();
  }

  Shared& shared_;
  std::shared_ptr<Channel> channel_;
  bool is_own_user_;
  bool peer_ended_ = false;
  State state_ = State::kIdle;
  ByteQueue input_;
  std::unique_ptr<Http1Parser> parser_;
  std::size_t head_size_ = 0;
  Request request_;
  Loop::Timer deadline_;
};

}  // namespace

Server::Server(const Address& address) {
  try {
    address_ = loop_.listen(address, [this](std::shared_ptr<Channel> channel, const std::string& failure) {
      if (channel) on_connection_(std::move(channel), failure);
    });
  } catch (const SystemError& error) {
    throw Error(fmt::format("cannot listen on {}: {}", address.text(), std::strerror(error.code())),
                "if om-serve is not running already, choose another port with --listen");
  }
  loop_.stop_on_signals();
}

void Server::run(Handler& handler, const Options& options) {
  Shared shared{loop_, handler, options};
  on_connection_ = [&](std::shared_ptr<Channel> channel, const std::string& failure) {
    if (shared.connections >= kMostConnections) return channel->abort();
    std::make_shared<Connection>(shared, std::move(channel), failure.empty())->start();
  };
  loop_.run();
}

}  // namespace om::serve
