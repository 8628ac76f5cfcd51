#include "tools/om-capture/net/tls.h"

#include <algorithm>
#include <array>
#include <utility>

#include "common/base/os/files.h"
#include "common/base/util/strings.h"

namespace om::capture {
namespace {

// ALPN lists, in which each name is preceded by its length.
constexpr std::string_view kBothProtocols = "\x02h2\x08http/1.1";
constexpr std::string_view kOnlyHttp1 = "\x08http/1.1";

const unsigned char* as_bytes(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

class TlsChannel final : public Channel,
                         public Channel::Listener,
                         public std::enable_shared_from_this<TlsChannel> {
 public:
  TlsChannel(Loop& loop, Owned<SSL> ssl, Linked linked, Loop::Task abandoned)
      : loop_(loop), ssl_(std::move(ssl)), linked_(std::move(linked)), abandoned_(std::move(abandoned)) {
    BIO* bio = checked(BIO_new(bio_method()));
    BIO_set_data(bio, this);
    BIO_set_init(bio, 1);
    SSL_set_bio(ssl_.get(), bio, bio);
  }

  void start(const Handover& below) {
    below_ = below.channel;
    below_->listen(shared_from_this());
    deadline_ = loop_.after(std::chrono::seconds(30), [this] {
      abandoned_ = nullptr;
      if (linked_) shared_from_this()->fail("no TLS handshake in 30 seconds");
    });
    on_data(below.unread);
  }

  void listen(std::shared_ptr<Channel::Listener> listener) override { listener_ = std::move(listener); }

  void write(std::string_view bytes) override {
    if (ending_) return;
    if (plain_.empty()) loop_.defer([self = shared_from_this()] { self->flush(); });
    plain_.push(bytes);
  }

  std::size_t backlog() const override { return plain_.size() + below_->backlog(); }
  void pause(bool paused) override { below_->pause(paused); }

  void end_writing() override {
    if (std::exchange(ending_, true)) return;
    flush();
    if (SSL_shutdown(ssl_.get()) < 0) ERR_clear_error();
    below_->end_writing();
  }

  void close() override {
    end_writing();
    below_->close();
    loop_.defer([listener = std::exchange(listener_, nullptr)] {});
  }

 private:
  // Makes OpenSSL read from `input_` and write to the underlying channel, without blocking.
  static const BIO_METHOD* bio_method() {
    static const BIO_METHOD* const method = [] {
      BIO_METHOD* made = checked(BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "channel"));
      BIO_meth_set_read_ex(made, [](BIO* bio, char* buffer, std::size_t room, std::size_t* size) {
        std::string_view& input = static_cast<TlsChannel*>(BIO_get_data(bio))->input_;
        *size = input.copy(buffer, room);
        input.remove_prefix(*size);
        BIO_clear_retry_flags(bio);
        if (*size == 0) BIO_set_retry_read(bio);
        return *size == 0 ? 0 : 1;
      });
      BIO_meth_set_write_ex(made, [](BIO* bio, const char* bytes, std::size_t size, std::size_t* written) {
        static_cast<TlsChannel*>(BIO_get_data(bio))->below_->write({bytes, size});
        *written = size;
        return 1;
      });
      BIO_meth_set_ctrl(made,
                        [](BIO*, int command, long, void*) { return command == BIO_CTRL_FLUSH ? 1L : 0L; });
      return made;
    }();
    return method;
  }

  void on_data(std::string_view bytes) override {
    input_ = bytes;
    if (linked_) handshake();
    if (!linked_) decrypt();
    input_ = {};
  }

  void handshake() {
    const int result = SSL_do_handshake(ssl_.get());
    if (result != 1) return act_on(stop_after(result));
    const unsigned char* protocol = nullptr;
    unsigned size = 0;
    SSL_get0_alpn_selected(ssl_.get(), &protocol, &size);
    // Browsers open connections in advance and leave them idle, so only a prompt close counts as a rejection.
    deadline_ = loop_.after(std::chrono::seconds(1), [this] { abandoned_ = nullptr; });
    std::exchange(linked_, nullptr)(
        {.channel = shared_from_this(),
         .is_http2 = std::string_view(reinterpret_cast<const char*>(protocol), size) == "h2"});
  }

  // A stream has a small record for each event, so the records that arrive together are passed on together.
  void decrypt() {
    std::array<char, 16 * kKiB> buffer;
    const auto has_input = [this] { return !input_.empty() || SSL_has_pending(ssl_.get()) != 0; };
    while (listener_ && !peer_ended_ && has_input()) {
      std::size_t filled = 0;
      int result = 1;
      while (result == 1 && filled < buffer.size() && has_input()) {
        std::size_t size = 0;
        result = SSL_read_ex(ssl_.get(), &buffer[filled], buffer.size() - filled, &size);
        if (result == 1) filled += size;
      }
      // Ask now, because the listener may use OpenSSL too.
      const Stop stop = result == 1 ? Stop() : stop_after(result);
      if (filled > 0) {
        abandoned_ = nullptr;
        std::shared_ptr(listener_)->on_data({buffer.data(), filled});
      }
      if (result != 1) return act_on(stop);
    }
  }

  // Why a call of OpenSSL did not finish.
  struct Stop {
    int error = SSL_ERROR_NONE;
    std::string reason;
  };

  Stop stop_after(int result) const {
    const int error = SSL_get_error(ssl_.get(), result);
    return {error,
            error == SSL_ERROR_WANT_READ || error == SSL_ERROR_ZERO_RETURN ? "" : take_openssl_error()};
  }

  void act_on(const Stop& stop) {
    const auto& [error, reason] = stop;
    if (error == SSL_ERROR_WANT_READ) return;
    if (error == SSL_ERROR_ZERO_RETURN) return on_end("");
    const long verdict = SSL_get_verify_result(ssl_.get());
    if (verdict != X509_V_OK) return fail(X509_verify_cert_error_string(verdict), true);
    // An OpenSSL client sends its alert unencrypted, which a TLS 1.3 server sees as a bad record MAC.
    fail(reason, contains(reason, "alert") || contains(reason, "bad record mac"));
  }

  void on_end(const std::string& failure) override {
    if (linked_) {
      const bool saw_certificate =
          SSL_is_server(ssl_.get()) != 0 && SSL_get_state(ssl_.get()) != TLS_ST_BEFORE;
      return fail(failure.empty() ? "closed during the TLS handshake" : failure, saw_certificate);
    }
    if (const auto abandoned = std::exchange(abandoned_, nullptr)) abandoned();
    if (!failure.empty()) return fail(failure);
    // Many peers close without a TLS close_notify. HTTP's framing shows whether anything is missing.
    if (!std::exchange(peer_ended_, true) && listener_) std::shared_ptr(listener_)->on_end("");
  }

  void on_drained() override {
    if (const auto listener = listener_) listener->on_drained();
  }

  void flush() {
    std::size_t size = 0;
    if (!plain_.empty() && SSL_write_ex(ssl_.get(), plain_.view().data(), plain_.size(), &size) != 1) {
      loop_.defer([self = shared_from_this(), reason = take_openssl_error()] { self->fail(reason); });
    }
    plain_.pop(plain_.size());
  }

  void fail(const std::string& failure, bool is_untrusted = false) {
    ending_ = true;
    below_->close();
    if (const auto linked = std::exchange(linked_, nullptr))
      linked({.failure = failure, .is_untrusted = is_untrusted});
    if (const auto listener = std::exchange(listener_, nullptr)) listener->on_end(failure);
  }

  Loop& loop_;
  Owned<SSL> ssl_;
  Linked linked_;  // Set until the handshake ends.
  Loop::Task abandoned_;
  Loop::Timer deadline_;
  std::shared_ptr<Channel> below_;
  std::shared_ptr<Channel::Listener> listener_;
  std::string_view input_;
  ByteQueue plain_;  // Collects the writes of one event, so that they make one TLS record.
  bool ending_ = false;
  bool peer_ended_ = false;
};

Owned<SSL_CTX> make_tls_context(const SSL_METHOD* method) {
  Owned<SSL_CTX> context(checked(SSL_CTX_new(method)));
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_mode(context.get(), SSL_MODE_RELEASE_BUFFERS);
  SSL_CTX_set_read_ahead(context.get(), 1);  // Or it would allocate and release a buffer for each record.
  SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
  return context;
}

template <const std::string_view& kOffer>
int select_protocol(SSL* /*ssl*/, const unsigned char** chosen, unsigned char* chosen_size,
                    const unsigned char* wanted, unsigned wanted_size, void* /*unused*/) {
  const int result = SSL_select_next_proto(const_cast<unsigned char**>(chosen), chosen_size, as_bytes(kOffer),
                                           kOffer.size(), wanted, wanted_size);
  return result == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_NOACK;
}

}  // namespace

TlsServer::TlsServer(Loop& loop, bool offers_http2)
    : loop_(loop), context_(make_tls_context(TLS_server_method())) {
  SSL_CTX_set_alpn_select_cb(
      context_.get(), offers_http2 ? select_protocol<kBothProtocols> : select_protocol<kOnlyHttp1>, nullptr);
  // Session resumption saves almost nothing on loopback.
  SSL_CTX_set_num_tickets(context_.get(), 0);
}

void TlsServer::accept(const Handover& client, const Identity& identity, Linked linked,
                       Loop::Task abandoned) const {
  Owned<SSL> ssl(checked(SSL_new(context_.get())));
  checked(SSL_use_certificate(ssl.get(), identity.certificate.get()));
  checked(SSL_use_PrivateKey(ssl.get(), identity.key.get()));
  SSL_set_accept_state(ssl.get());
  std::make_shared<TlsChannel>(loop_, std::move(ssl), std::move(linked), std::move(abandoned))->start(client);
}

TlsClient::TlsClient(Loop& loop, const std::vector<std::string>& extra_roots)
    : loop_(loop), context_(make_tls_context(TLS_client_method())) {
  SSL_CTX_set_verify(context_.get(), SSL_VERIFY_PEER, nullptr);
  checked(SSL_CTX_set_default_verify_paths(context_.get()));
  for (const std::string& file : extra_roots) {
    File::open_to_read(file);
    if (SSL_CTX_load_verify_locations(context_.get(), file.c_str(), nullptr) != 1) {
      throw Error({.file = file,
                   .cause = "holds no certificate: " + take_openssl_error(),
                   .remedy = "give a PEM file; `openssl x509 -inform der -in FILE` converts a binary one"});
    }
  }
}

void TlsClient::connect(const Handover& server, const std::string& host, bool offers_http2, Linked linked) {
  Owned<SSL> ssl(checked(SSL_new(context_.get())));
  const std::string_view offer = offers_http2 ? kBothProtocols : kOnlyHttp1;
  SSL_set_alpn_protos(ssl.get(), as_bytes(offer), static_cast<unsigned>(offer.size()));
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl.get()), host.c_str()) != 1) {
    checked(X509_VERIFY_PARAM_set1_host(SSL_get0_param(ssl.get()), host.c_str(), host.size()));
    checked(SSL_set_tlsext_host_name(ssl.get(), host.c_str()));
  }
  SSL_set_connect_state(ssl.get());
  std::make_shared<TlsChannel>(loop_, std::move(ssl), std::move(linked), nullptr)->start(server);
}

}  // namespace om::capture
