#include "tests/tools/om-capture/load.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/util/strings.h"
#include "common/wire/events.h"
#include "tools/om-capture/proxy/dialer.h"

namespace om::test {
namespace {

using Clock = std::chrono::steady_clock;

std::int64_t nanoseconds_now() { return std::chrono::nanoseconds(Clock::now().time_since_epoch()).count(); }

struct EventSender : std::enable_shared_from_this<EventSender> {
  EventSender(Loop& on, Server::CallPointer to) : loop(on), call(std::move(to)) {}

  // Uses a timer even with no gap, so that the loop sends each event before the next is made.
  void send_next() {
    timer = loop.after(gap, [this, self = shared_from_this()] {
      if (events-- == 0 || call->closed) {
        call->stream->send_data("data: [DONE]\n\n");
        return call->stream->send_end({});
      }
      call->stream->send_data(
          fmt::format("event: delta\ndata: {{\"v\": \" {}\"}}   \n\n", nanoseconds_now()));
      send_next();
    });
  }

  Loop& loop;
  Server::CallPointer call;
  std::size_t events = 0;
  std::chrono::milliseconds gap{0};
  Loop::Timer timer;
};

class Driver {
 public:
  Driver(const Route& route, const Load& load) : load_(load) {
    settings_.listen = Address();
    settings_.upstream_roots = {route.root};
    settings_.redirections = {
        {{}, route.tunnel.empty() ? route.address : Address::parse(route.tunnel).value()}};
    if (!route.tunnel.empty()) settings_.upstream_proxy = {route.address};
  }

  LoadResult run() {
    capture::Dialer dialer(loop_, settings_);
    for (std::size_t count = 0; count < load_.connections; ++count) {
      dialer.dial({true, {std::string(kLoadHost), 443}}, true,
                  [this](const capture::Link& link, const Problem& problem) {
                    if (!link.is_http2) return end("no HTTP/2: " + problem.cause);
                    const auto connection = capture::connect_http2(loop_, link.channel);
                    for (std::size_t lane = 0; lane < load_.at_once / load_.connections; ++lane)
                      ask(connection);
                  });
    }
    loop_.run();
    if (!failure_->empty()) throw Error(*failure_);
    std::ranges::sort(result_.delays_ms);
    return result_;
  }

 private:
  struct EventReceiver final : capture::Stream::Listener {
    EventReceiver(Driver& owner, std::shared_ptr<capture::Upstream> on)
        : driver(owner), connection(std::move(on)) {}

    void on_head(const Head& /*head*/) override {
      driver.result_.most_at_once = std::max(driver.result_.most_at_once, ++driver.open_);
    }
    void on_data(std::string_view bytes) override {
      events.feed(bytes, [this](std::string_view /*name*/, std::string_view data) {
        if (!consume(data, "{\"v\": \" ")) return;
        const auto sent = parse_integer<std::int64_t>(data.substr(0, data.find('"'))).value();
        driver.result_.delays_ms.push_back(static_cast<double>(nanoseconds_now() - sent) / 1e6);
        ++words;
      });
    }
    void on_end(const Headers& /*trailers*/) override {}
    void on_closed(capture::Closure /*closure*/) override {
      --driver.open_;
      if (words != driver.load_.events) return driver.end("a chat was cut short");
      if (++driver.finished_ == driver.load_.chats) return driver.end("");
      driver.ask(connection);
    }

    Driver& driver;
    std::shared_ptr<capture::Upstream> connection;
    wire::EventReader events;
    std::size_t words = 0;
  };

  void ask(const std::shared_ptr<capture::Upstream>& connection) {
    if (asked_++ >= load_.chats) return;
    static std::uint64_t serial = 0;
    Head head{.method = "POST",
              .target = "/backend-api/f/conversation",
              .authority = std::string(kLoadHost),
              .has_body = true};
    head.headers.add("x-events", std::to_string(load_.events));
    head.headers.add("x-gap", std::to_string(load_.gap.count()));
    const auto stream = connection->open_stream();
    stream->listen(std::make_shared<EventReceiver>(*this, connection));
    stream->send_head(head);
    stream->send_data(fmt::format(
        R"({{"action":"next","messages":[{{"id":"prompt-{:029}","author":{{"role":"user"}},)"
        R"("content":{{"content_type":"text","parts":["Tell me the time, again and again."]}}}}]}})",
        ++serial));
    stream->send_end({});
  }

  void end(const std::string& failure) {
    if (!failure_) failure_ = failure;
    loop_.stop();
  }

  const Load load_;
  capture::Settings settings_;
  LoadResult result_;
  std::size_t asked_ = 0;
  std::size_t open_ = 0;
  std::size_t finished_ = 0;
  std::optional<std::string> failure_;
  Loop loop_;
};

}  // namespace

double LoadResult::delay_ms(double quantile) const {
  return delays_ms.at(static_cast<std::size_t>(quantile * static_cast<double>(delays_ms.size() - 1)));
}

void serve_load(Loop& loop, const Server::CallPointer& call) {
  Head head{.status = 200, .has_body = true};
  head.headers.add("content-type", "text/event-stream");
  call->stream->send_head(head);
  call->stream->send_data(fmt::format(
      "event: delta\ndata: "
      R"({{"v":{{"conversation_id":"chat-{0:031}","message":{{"id":"reply-{0:030}","author":{{"role":"assistant"}},)"
      R"("content":{{"content_type":"text","parts":[""]}}}}}}}})"
      "\n\nevent: delta\ndata: "
      R"({{"p":"/message/content/parts/0","o":"append","v":""}})"
      "\n\n",
      nanoseconds_now()));
  const auto sender = std::make_shared<EventSender>(loop, call);
  sender->events = parse_integer<std::size_t>(call->head.headers.get("x-events")).value();
  sender->gap = std::chrono::milliseconds(parse_integer<int>(call->head.headers.get("x-gap")).value());
  sender->send_next();
}

LoadResult run_load(const Route& route, const Load& load) { return Driver(route, load).run(); }

}  // namespace om::test
