// An HTTP/2 connection to a client or a server, using nghttp2.
//
// Flow control is end to end. A paused stream stops sending window updates, so its sender stalls. The window
// of the connection is always updated at once, so that other streams continue.
#include <nghttp2/nghttp2.h>

#include <array>
#include <new>
#include <unordered_map>
#include <utility>
#include <vector>

#include "common/base/util/strings.h"
#include "tools/om-capture/http/stream.h"

namespace om::capture {
namespace {

constexpr std::uint32_t kStreamWindow = 2 * kMiB;
constexpr std::int32_t kConnectionWindow = 16 * kMiB;
constexpr std::uint32_t kMaxStreams = 1000;

std::string_view as_text(const std::uint8_t* bytes, std::size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

// The header fields for nghttp2, which copies them and converts the names to lower case.
class FieldList {
 public:
  FieldList& add(std::string_view name, std::string_view value) {
    fields_.push_back({bytes(name), bytes(value), name.size(), value.size(), NGHTTP2_NV_FLAG_NONE});
    return *this;
  }
  FieldList& add(const Headers& headers) {
    for (const auto& [name, value] : headers) add(name, value);
    return *this;
  }
  const nghttp2_nv* data() const { return fields_.data(); }
  std::size_t size() const { return fields_.size(); }

 private:
  static std::uint8_t* bytes(std::string_view text) {
    return reinterpret_cast<std::uint8_t*>(const_cast<char*>(text.data()));
  }

  std::vector<nghttp2_nv> fields_;
};

class Http2Connection final : public Upstream,
                              public Channel::Listener,
                              public std::enable_shared_from_this<Http2Connection> {
 public:
  // Acts as the server if there is a `handler`, and otherwise as the client.
  Http2Connection(Loop& loop, std::shared_ptr<Channel> channel, RequestHandler handler);

  void start() {
    channel_->listen(shared_from_this());
    flush_soon();
  }

  bool has_room(bool for_websocket) const override {
    return !closed_ && !for_websocket && nghttp2_session_check_request_allowed(session()) != 0 &&
           streams_.size() <
               nghttp2_session_get_remote_settings(session(), NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS);
  }

  std::shared_ptr<Stream> open_stream() override { return std::make_shared<Exchange>(weak_from_this(), 0); }

  void close() override {
    nghttp2_session_terminate_session(session(), NGHTTP2_NO_ERROR);
    flush_soon();
  }

 private:
  class Exchange final : public Stream, public std::enable_shared_from_this<Exchange> {
   public:
    Exchange(std::weak_ptr<Http2Connection> connection, std::int32_t id)
        : connection_(std::move(connection)), id_(id) {}

    void send_head(const Head& head) override;
    void send_data(std::string_view bytes) override;
    void send_end(const Headers& trailers) override;
    void reset(Closure closure) override;
    std::size_t backlog() const override { return output_.size(); }
    void pause(bool paused) override;

    // Returns false if the headers have exceeded their size limit.
    bool read_field(std::string_view name, std::string_view value);
    Head take_fields();
    void read_data(std::string_view bytes);
    ssize_t fill(nghttp2_session* session, std::uint8_t* buffer, std::size_t room, std::uint32_t& flags);

    bool has_head = false;

   private:
    // Schedules a flush and returns the session, or returns null if the stream has ended.
    nghttp2_session* session_for_sending() const;
    void resume();

    std::weak_ptr<Http2Connection> connection_;
    std::int32_t id_;
    Head incoming_;
    std::size_t incoming_size_ = 0;
    std::string cookie_;
    ByteQueue output_;
    Headers trailers_;
    std::size_t unacknowledged_ = 0;  // Bytes received for which no window update has been sent yet.
    bool paused_ = false;
    bool sends_body_ = false;
    bool waits_for_data_ = false;
    bool ended_ = false;
    bool broken_ = false;
  };

  static const nghttp2_session_callbacks* callbacks();
  nghttp2_session* session() const { return session_.get(); }

  std::shared_ptr<Exchange> find(std::int32_t id) const {
    const auto found = streams_.find(id);
    return found == streams_.end() ? nullptr : found->second;
  }

  void on_data(std::string_view bytes) override {
    const ssize_t used = nghttp2_session_mem_recv(
        session(), reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
    deliver_gathered();
    if (used < 0) return on_end("");
    flush_soon();
  }

  // A stream has a small frame for each event, so its frames that arrive together are passed on together.
  void gather(std::int32_t id, std::string_view bytes) {
    if (id != gathered_id_) deliver_gathered();
    gathered_id_ = id;
    gathered_ += bytes;
  }

  void deliver_gathered() {
    if (gathered_.empty()) return;
    const std::string bytes = std::exchange(gathered_, {});
    nghttp2_session_consume_connection(session(), bytes.size());
    if (const auto stream = find(gathered_id_)) stream->read_data(bytes);
  }

  void on_end(const std::string& /*failure*/) override {
    closed_ = true;
    channel_->close();
    // As in HTTP/1.1, a server may have closed an idle connection just as a request was sent on it.
    for (const auto& [id, stream] : std::exchange(streams_, {})) {
      stream->notify_closed(!is_server_ && is_reused_ && !stream->has_head ? Closure::kRefused
                                                                           : Closure::kBroken);
    }
    handler_ = nullptr;
  }

  void on_drained() override {
    if (std::exchange(stalled_, false)) flush_soon();
  }

  void read_frame(const nghttp2_frame_hd& frame) {
    const bool ends = (frame.flags & NGHTTP2_FLAG_END_STREAM) != 0;
    if (frame.type != NGHTTP2_HEADERS && (frame.type != NGHTTP2_DATA || !ends)) return;
    deliver_gathered();
    const std::shared_ptr<Exchange> stream = find(frame.stream_id);
    if (!stream) return;
    Head head;
    if (frame.type == NGHTTP2_HEADERS) head = stream->take_fields();
    if (frame.type == NGHTTP2_HEADERS && !stream->has_head) {
      head.has_body = !ends && !head.is_interim();
      stream->has_head = !head.is_interim();
      if (is_server_) {
        handler_(stream, std::exchange(head, {}));
      } else {
        stream->notify(&Stream::Listener::on_head, std::exchange(head, {}));
      }
    }
    if (ends) stream->notify(&Stream::Listener::on_end, head.headers);
  }

  void forget(std::int32_t id, std::uint32_t error) {
    deliver_gathered();
    const auto node = streams_.extract(id);
    if (!node) return;
    is_reused_ = is_reused_ || error == NGHTTP2_NO_ERROR;
    node.mapped()->notify_closed(error == NGHTTP2_NO_ERROR         ? Closure::kDone
                                 : error == NGHTTP2_REFUSED_STREAM ? Closure::kRefused
                                                                   : Closure::kBroken);
  }

  // Most sending starts inside nghttp2's callbacks, where nghttp2 must not be asked to send.
  void flush_soon() {
    if (!std::exchange(flushing_, true)) loop_.defer([self = shared_from_this()] { self->flush(); });
  }

  void flush() {
    flushing_ = false;
    while (!closed_ && !(stalled_ = channel_->backlog() > kHighWater)) {
      const std::uint8_t* bytes = nullptr;
      const ssize_t size = nghttp2_session_mem_send(session(), &bytes);
      if (size > 0) {
        channel_->write(as_text(bytes, static_cast<std::size_t>(size)));
      } else if (size < 0 ||
                 (nghttp2_session_want_read(session()) == 0 && nghttp2_session_want_write(session()) == 0)) {
        on_end("");
      } else {
        break;
      }
    }
  }

  Loop& loop_;
  std::shared_ptr<Channel> channel_;
  RequestHandler handler_;
  const bool is_server_;
  std::unique_ptr<nghttp2_session, void (*)(nghttp2_session*)> session_{nullptr, nghttp2_session_del};
  std::unordered_map<std::int32_t, std::shared_ptr<Exchange>> streams_;
  std::string gathered_;
  std::int32_t gathered_id_ = 0;
  bool flushing_ = false;
  bool stalled_ = false;
  bool is_reused_ = false;
  bool closed_ = false;
};

Http2Connection::Http2Connection(Loop& loop, std::shared_ptr<Channel> channel, RequestHandler handler)
    : loop_(loop),
      channel_(std::move(channel)),
      handler_(std::move(handler)),
      is_server_(handler_ != nullptr) {
  nghttp2_option* options = nullptr;
  if (nghttp2_option_new(&options) != 0) throw std::bad_alloc();
  nghttp2_option_set_no_auto_window_update(options, 1);
  nghttp2_option_set_no_closed_streams(options, 1);
  nghttp2_option_set_max_send_header_block_length(options, 2 * kMaxHeadBytes);
#if NGHTTP2_VERSION_NUM >= 0x013200
  // Browsers accept white space around a value, so some servers send it.
  nghttp2_option_set_no_rfc9113_leading_and_trailing_ws_validation(options, 1);
#endif
  nghttp2_session* made = nullptr;
  const int failed = (is_server_ ? nghttp2_session_server_new2 : nghttp2_session_client_new2)(
      &made, callbacks(), this, options);
  nghttp2_option_del(options);
  if (failed != 0) throw std::bad_alloc();
  session_.reset(made);

  const std::array<nghttp2_settings_entry, 3> settings{
      {{NGHTTP2_SETTINGS_ENABLE_PUSH, 0},
       {NGHTTP2_SETTINGS_MAX_CONCURRENT_STREAMS, kMaxStreams},
       {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, kStreamWindow}}};
  nghttp2_submit_settings(made, NGHTTP2_FLAG_NONE, settings.data(), settings.size());
  nghttp2_session_set_local_window_size(made, NGHTTP2_FLAG_NONE, 0, kConnectionWindow);
}

const nghttp2_session_callbacks* Http2Connection::callbacks() {
  static constexpr auto kSelf = [](void* self) -> Http2Connection& {
    return *static_cast<Http2Connection*>(self);
  };
  static const nghttp2_session_callbacks* const table = [] {
    nghttp2_session_callbacks* made = nullptr;
    if (nghttp2_session_callbacks_new(&made) != 0) throw std::bad_alloc();
    nghttp2_session_callbacks_set_on_begin_headers_callback(
        made, [](nghttp2_session*, const nghttp2_frame* frame, void* self) {
          const std::int32_t id = frame->hd.stream_id;
          if (frame->hd.type == NGHTTP2_HEADERS && frame->headers.cat == NGHTTP2_HCAT_REQUEST) {
            kSelf(self).streams_[id] = std::make_shared<Exchange>(kSelf(self).weak_from_this(), id);
          }
          return 0;
        });
    nghttp2_session_callbacks_set_on_header_callback(
        made,
        [](nghttp2_session*, const nghttp2_frame* frame, const std::uint8_t* name, std::size_t name_size,
           const std::uint8_t* value, std::size_t value_size, std::uint8_t, void* self) -> int {
          const auto stream = kSelf(self).find(frame->hd.stream_id);
          const bool fits =
              stream && stream->read_field(as_text(name, name_size), as_text(value, value_size));
          return fits ? 0 : NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
        });
    nghttp2_session_callbacks_set_on_frame_recv_callback(
        made, [](nghttp2_session*, const nghttp2_frame* frame, void* self) {
          kSelf(self).read_frame(frame->hd);
          return 0;
        });
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(
        made, [](nghttp2_session*, std::uint8_t, std::int32_t id, const std::uint8_t* bytes, std::size_t size,
                 void* self) {
          kSelf(self).gather(id, as_text(bytes, size));
          return 0;
        });
    nghttp2_session_callbacks_set_on_stream_close_callback(
        made, [](nghttp2_session*, std::int32_t id, std::uint32_t error, void* self) {
          kSelf(self).forget(id, error);
          return 0;
        });
    return made;
  }();
  return table;
}

nghttp2_session* Http2Connection::Exchange::session_for_sending() const {
  const auto connection = connection_.lock();
  if (!connection || is_closed() || broken_) return nullptr;
  connection->flush_soon();
  return connection->session();
}

void Http2Connection::Exchange::send_head(const Head& head) {
  nghttp2_session* session = session_for_sending();
  if (session == nullptr) return;
  nghttp2_data_provider provider{};
  provider.source.ptr = this;
  provider.read_callback = [](nghttp2_session* owner, std::int32_t, std::uint8_t* buffer, std::size_t room,
                              std::uint32_t* flags, nghttp2_data_source* source, void*) {
    return static_cast<Exchange*>(source->ptr)->fill(owner, buffer, room, *flags);
  };
  sends_body_ = head.has_body;
  const nghttp2_data_provider* body = sends_body_ ? &provider : nullptr;

  FieldList fields;
  if (head.status == 0) {
    fields.add(":method", head.method)
        .add(":authority", head.authority)
        .add(":scheme", "https")
        .add(":path", head.target)
        .add(head.headers);
    id_ = nghttp2_submit_request(session, nullptr, fields.data(), fields.size(), body, nullptr);
    connection_.lock()->streams_[id_] = shared_from_this();
    return;
  }
  const std::string status = std::to_string(head.status);
  fields.add(":status", status).add(head.headers);
  if (head.is_interim()) {
    nghttp2_submit_headers(session, NGHTTP2_FLAG_NONE, id_, nullptr, fields.data(), fields.size(), nullptr);
  } else {
    nghttp2_submit_response(session, id_, fields.data(), fields.size(), body);
  }
}

void Http2Connection::Exchange::send_data(std::string_view bytes) {
  if (!sends_body_ || is_closed()) return;
  output_.push(bytes);
  resume();
}

void Http2Connection::Exchange::send_end(const Headers& trailers) {
  ended_ = true;
  trailers_ = trailers;
  resume();
}

void Http2Connection::Exchange::resume() {
  nghttp2_session* session = session_for_sending();
  if (session != nullptr && std::exchange(waits_for_data_, false)) nghttp2_session_resume_data(session, id_);
}

ssize_t Http2Connection::Exchange::fill(nghttp2_session* session, std::uint8_t* buffer, std::size_t room,
                                        std::uint32_t& flags) {
  const std::size_t size = output_.view().copy(reinterpret_cast<char*>(buffer), room);
  output_.pop(size);
  if (output_.empty() && ended_) {
    flags |= NGHTTP2_DATA_FLAG_EOF;
    if (!trailers_.empty()) {
      flags |= NGHTTP2_DATA_FLAG_NO_END_STREAM;
      const FieldList fields = FieldList().add(trailers_);
      nghttp2_submit_trailer(session, id_, fields.data(), fields.size());
    }
  } else if (size == 0) {
    waits_for_data_ = true;
    return broken_ ? NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE : NGHTTP2_ERR_DEFERRED;
  }
  if (output_.empty()) notify(&Stream::Listener::on_drained);
  return static_cast<ssize_t>(size);
}

void Http2Connection::Exchange::reset(Closure closure) {
  nghttp2_session* session = session_for_sending();
  if (session == nullptr) return;
  const bool is_server = connection_.lock()->is_server_;
  if (is_server && sends_body_ && !ended_) {
    // fill() resets the stream after the client has received the data that is already queued.
    resume();
  } else {
    const auto error = !is_server                     ? NGHTTP2_CANCEL
                       : closure == Closure::kRefused ? NGHTTP2_REFUSED_STREAM
                                                      : NGHTTP2_INTERNAL_ERROR;
    nghttp2_submit_rst_stream(session, NGHTTP2_FLAG_NONE, id_, error);
  }
  broken_ = true;
}

void Http2Connection::Exchange::pause(bool paused) {
  paused_ = paused;
  if (paused_ || unacknowledged_ == 0) return;
  if (nghttp2_session* session = session_for_sending())
    nghttp2_session_consume_stream(session, id_, std::exchange(unacknowledged_, 0));
}

void Http2Connection::Exchange::read_data(std::string_view bytes) {
  unacknowledged_ += bytes.size();
  notify(&Stream::Listener::on_data, bytes);
  pause(paused_);
}

bool Http2Connection::Exchange::read_field(std::string_view name, std::string_view value) {
  if (name == ":method") {
    incoming_.method = value;
  } else if (name == ":path") {
    incoming_.target = value;
  } else if (name == ":authority" || name == "host") {
    incoming_.authority = value;
  } else if (name == ":status") {
    incoming_.status = parse_integer<int>(value).value_or(0);
  } else if (name == "cookie") {
    // HTTP/2 may split this header into several fields, but HTTP/1.1 allows only one.
    cookie_.append(cookie_.empty() ? "" : "; ").append(value);
  } else if (!name.starts_with(':')) {
    incoming_.headers.add(name, value);
  }
  incoming_size_ += name.size() + value.size();
  return incoming_size_ <= kMaxHeadBytes;
}

Head Http2Connection::Exchange::take_fields() {
  if (!cookie_.empty()) incoming_.headers.add("cookie", std::exchange(cookie_, {}));
  incoming_size_ = 0;
  return std::exchange(incoming_, {});
}

}  // namespace

void serve_http2(Loop& loop, std::shared_ptr<Channel> channel, RequestHandler handler) {
  std::make_shared<Http2Connection>(loop, std::move(channel), std::move(handler))->start();
}

std::shared_ptr<Upstream> connect_http2(Loop& loop, std::shared_ptr<Channel> channel) {
  const auto connection = std::make_shared<Http2Connection>(loop, std::move(channel), nullptr);
  connection->start();
  return connection;
}

}  // namespace om::capture
