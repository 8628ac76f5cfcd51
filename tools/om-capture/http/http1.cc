// An HTTP/1.1 connection to a client or a server. It carries one exchange at a time.
#include <fmt/format.h>

#include <utility>

#include "common/base/net/http1_parser.h"
#include "tools/om-capture/http/stream.h"

namespace om::capture {
namespace {

// Removes the hop-by-hop headers (RFC 9110, 7.6.1), after copying what is needed from them into `head`.
void remove_connection_headers(Head& head) {
  Headers& headers = head.headers;
  // Other upgrades are not forwarded. Java and curl offer h2c, which the decoders could not read.
  head.is_websocket = head.status == 101 || (head.status == 0 && headers.has_token("upgrade", "websocket"));
  head.authority = headers.get("host");
  const bool takes_trailers = headers.has_token("te", "trailers");
  for (const std::string& name : headers.tokens("connection")) {
    if (name != "content-length") headers.remove(name);
  }
  for (const auto name : {"connection", "host", "keep-alive", "proxy-authenticate", "proxy-authorization",
                          "proxy-connection", "te", "transfer-encoding", "upgrade"}) {
    headers.remove(name);
  }
  if (takes_trailers) headers.add("TE", "trailers");
}

void append_fields(std::string& text, const Headers& headers) {
  for (const auto& [name, value] : headers) text.append(name).append(": ").append(value).append("\r\n");
}

class Http1Connection final : public Upstream,
                              public Channel::Listener,
                              public std::enable_shared_from_this<Http1Connection> {
 public:
  // Acts as the server if there is a `handler`, and otherwise as the client.
  Http1Connection(Loop& loop, std::shared_ptr<Channel> channel, RequestHandler handler)
      : loop_(loop),
        channel_(std::move(channel)),
        handler_(std::move(handler)),
        is_server_(handler_ != nullptr) {
    if (is_server_) parser_ = Http1Parser::for_request();
  }

  void start() { channel_->listen(shared_from_this()); }

  bool has_room(bool /*for_websocket*/) const override { return !exchange_ && !closed_; }

  std::shared_ptr<Stream> open_stream() override {
    return exchange_ = std::make_shared<Exchange>(weak_from_this());
  }

  void close() override {
    if (!closed_) channel_->close();
    release(Closure::kBroken);
  }

 private:
  class Exchange final : public Stream {
   public:
    explicit Exchange(std::weak_ptr<Http1Connection> connection) : connection_(std::move(connection)) {}

    void send_head(const Head& head) override {
      if (const auto connection = live()) connection->write_head(head);
    }
    void send_data(std::string_view bytes) override {
      if (const auto connection = live()) connection->write_data(bytes);
    }
    void send_end(const Headers& trailers) override {
      if (const auto connection = live()) connection->write_end(trailers);
    }
    void reset(Closure /*closure*/) override {
      if (const auto connection = live(); connection && (upgraded || !sent || !received)) connection->close();
    }
    std::size_t backlog() const override {
      const auto connection = live();
      return connection ? connection->channel_->backlog() : 0;
    }
    void pause(bool now_paused) override {
      paused = now_paused;
      if (const auto connection = live()) connection->throttle();
    }
    Handover take_over() override {
      const auto connection = live();
      return connection ? connection->hand_over() : Handover();
    }

    std::string method;
    bool paused = false;
    bool answered = false;  // Some of the response has arrived.
    bool received = false;  // The peer's message is complete.
    bool sent = false;      // Our message is complete.
    bool sends_body = false;
    bool sends_chunks = false;
    bool keeps_alive = true;
    bool upgraded = false;

   private:
    std::shared_ptr<Http1Connection> live() const {
      const auto connection = connection_.lock();
      return connection && connection->exchange_.get() == this ? connection : nullptr;
    }

    std::weak_ptr<Http1Connection> connection_;
  };

  void on_data(std::string_view bytes) override {
    if (!is_server_ && !exchange_) return close();
    if (exchange_) exchange_->answered = true;
    input_.push(bytes);
    read();
  }

  void read() {
    while (!closed_ && parser_ && !(exchange_ && (exchange_->received || exchange_->upgraded))) {
      std::string_view rest = input_.view();
      const Http1Parser::Step step = parser_->next(rest);
      // The data points into the input, so deliver it before removing it.
      if (step == Http1Parser::Step::kData)
        std::shared_ptr(exchange_)->notify(&Stream::Listener::on_data, parser_->data);
      if (!closed_) input_.pop(input_.size() - rest.size());
      if (step == Http1Parser::Step::kNeedMore) break;
      if (step == Http1Parser::Step::kHead) read_head();
      if (step == Http1Parser::Step::kEnd) read_end();
      if (step == Http1Parser::Step::kMalformed) refuse();
    }
    if (exchange_ && exchange_->upgraded && !input_.empty()) {
      std::shared_ptr(exchange_)->notify(&Stream::Listener::on_data, std::exchange(input_, {}).view());
    }
    throttle();
  }

  void read_head() {
    Head head = std::move(parser_->head);
    remove_connection_headers(head);
    if (is_server_) open_stream();
    const std::shared_ptr<Exchange> exchange = exchange_;
    exchange->keeps_alive = head.is_interim() || parser_->keeps_alive;
    if (is_server_) {
      exchange->method = head.method;
      handler_(exchange, head);
      return;
    }
    exchange->upgraded = head.is_websocket;
    if (head.is_interim()) parser_ = Http1Parser::for_response(exchange->method);
    exchange->notify(&Stream::Listener::on_head, head);
  }

  void read_end() {
    exchange_->received = true;
    finish_exchange_soon();
    std::shared_ptr(exchange_)->notify(&Stream::Listener::on_end, parser_->trailers);
  }

  void refuse() {
    if (is_server_ && !exchange_) {
      channel_->write("HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    }
    close();
  }

  void on_end(const std::string& failure) override {
    if (exchange_ && !is_server_ && !exchange_->received && failure.empty() && parser_->ends_at_close())
      read_end();
    channel_->close();
    // A server may close an idle connection just as a request is sent on it.
    const bool was_stale = exchange_ && !is_server_ && is_reused_ && !exchange_->answered;
    release(was_stale ? Closure::kRefused : Closure::kBroken);
  }

  void on_drained() override {
    if (const auto exchange = exchange_) exchange->notify(&Stream::Listener::on_drained);
  }

  // Keeps reading while a client waits for its response, in order to notice if it disconnects.
  void throttle() {
    if (!closed_) channel_->pause(exchange_ && (exchange_->paused || input_.size() > kMaxHeadBytes));
  }

  void write_head(const Head& head) {
    Exchange& exchange = *exchange_;
    std::string text;
    if (is_server_) {
      text = fmt::format("HTTP/1.1 {} {}\r\n", head.status,
                         head.reason.empty() ? reason_phrase(head.status) : head.reason);
    } else {
      text = fmt::format("{} {} HTTP/1.1\r\nHost: {}\r\n", head.method, head.target, head.authority);
      exchange.method = head.method;
      parser_ = Http1Parser::for_response(head.method);
    }
    append_fields(text, head.headers);
    if (head.is_websocket) text += "Connection: Upgrade\r\nUpgrade: websocket\r\n";
    if (is_server_ && head.is_websocket) {
      exchange.upgraded = true;
      loop_.defer([self = shared_from_this()] { self->read(); });
    } else if (!head.is_interim()) {
      text += choose_framing(head);
    }
    channel_->write(text += "\r\n");
  }

  // Decides how the end of the body is marked, and returns the headers that say so.
  std::string choose_framing(const Head& head) {
    Exchange& exchange = *exchange_;
    const bool may_have_body = is_server_
                                   ? exchange.method != "HEAD" && head.status != 204 && head.status != 304
                                   : head.has_body || head.method == "POST" || head.method == "PUT";
    exchange.sends_body = may_have_body && head.has_body;
    std::string fields;
    if (may_have_body && !head.headers.has("content-length")) {
      exchange.sends_chunks = head.has_body && (!is_server_ || parser_->knows_chunks);
      if (exchange.sends_chunks) fields = "Transfer-Encoding: chunked\r\n";
      if (!head.has_body) fields = "Content-Length: 0\r\n";
    }
    if (is_server_ && !parser_->knows_chunks) exchange.keeps_alive = false;
    return exchange.keeps_alive ? fields : fields + "Connection: close\r\n";
  }

  void write_data(std::string_view bytes) {
    if (bytes.empty() || !(exchange_->sends_body || exchange_->upgraded)) return;
    if (exchange_->sends_chunks) channel_->write(fmt::format("{:x}\r\n", bytes.size()));
    channel_->write(bytes);
    if (exchange_->sends_chunks) channel_->write("\r\n");
  }

  void write_end(const Headers& trailers) {
    if (std::exchange(exchange_->sent, true)) return;
    if (exchange_->sends_chunks) {
      std::string text = "0\r\n";
      append_fields(text, trailers);
      channel_->write(text += "\r\n");
    }
    finish_exchange_soon();
  }

  void finish_exchange_soon() {
    loop_.defer([self = shared_from_this()] { self->finish_exchange(); });
  }

  // When both messages are complete, frees the connection for the next exchange.
  void finish_exchange() {
    if (!exchange_ || !exchange_->sent || !exchange_->received || exchange_->upgraded) return;
    const std::shared_ptr<Exchange> finished = std::exchange(exchange_, nullptr);
    finished->notify_closed(Closure::kDone);
    if (!finished->keeps_alive || (!is_server_ && !input_.empty())) return close();
    is_reused_ = true;
    parser_ = is_server_ ? Http1Parser::for_request() : nullptr;
    read();
  }

  Handover hand_over() {
    Handover handover{channel_, std::string(input_.view())};
    release(Closure::kDone);
    return handover;
  }

  // The caller may be the exchange's listener or the handler, so both are released later.
  void release(Closure closure) {
    closed_ = true;
    loop_.defer([self = shared_from_this(), exchange = std::exchange(exchange_, nullptr), closure] {
      if (exchange) exchange->notify_closed(closure);
      self->handler_ = nullptr;
    });
  }

  Loop& loop_;
  std::shared_ptr<Channel> channel_;
  RequestHandler handler_;
  const bool is_server_;
  std::unique_ptr<Http1Parser> parser_;
  std::shared_ptr<Exchange> exchange_;
  ByteQueue input_;
  bool is_reused_ = false;
  bool closed_ = false;
};

}  // namespace

void serve_http1(Loop& loop, std::shared_ptr<Channel> channel, RequestHandler handler) {
  std::make_shared<Http1Connection>(loop, std::move(channel), std::move(handler))->start();
}

std::shared_ptr<Upstream> connect_http1(Loop& loop, std::shared_ptr<Channel> channel) {
  const auto connection = std::make_shared<Http1Connection>(loop, std::move(channel), nullptr);
  connection->start();
  return connection;
}

}  // namespace om::capture
