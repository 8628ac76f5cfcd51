#include "common/base/net/http1_parser.h"

#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/status.hpp>
#include <limits>
#include <utility>

namespace om {
namespace {

namespace http = boost::beast::http;

std::string_view standard(boost::beast::string_view text) { return {text.data(), text.size()}; }

template <bool kIsRequest>
class BeastParser final : public Http1Parser, private http::basic_parser<kIsRequest> {
 public:
  explicit BeastParser(bool has_no_body) {
    this->header_limit(kMaxHeadBytes);
    this->body_limit(std::numeric_limits<std::uint64_t>::max());
    this->skip(has_no_body);
  }

  Step next(std::string_view& input) override {
    data = {};
    while (!this->is_done()) {
      if (input.empty()) return Step::kNeedMore;
      const bool had_head = this->is_header_done();
      Failure failure;
      input.remove_prefix(this->put(boost::asio::const_buffer(input.data(), input.size()), failure));
      // Beast limits the size of the head, but not that of a chunk's header or of the trailers.
      if (failure == http::error::need_more && input.size() <= kMaxHeadBytes) return Step::kNeedMore;
      if (failure) return Step::kMalformed;
      if (!data.empty()) return Step::kData;
      if (!had_head && this->is_header_done()) {
        head.has_body = !this->is_done();
        keeps_alive = this->keep_alive();
        in_trailers_ = true;
        return Step::kHead;
      }
    }
    return Step::kEnd;
  }

  bool ends_at_close() const override { return this->is_header_done() && this->need_eof(); }

 private:
  using Text = boost::beast::string_view;
  using Failure = boost::beast::error_code;

  void on_request_impl(http::verb, Text method, Text target, int version, Failure&) override {
    head.method = standard(method);
    head.target = standard(target);
    knows_chunks = version >= 11;
  }
  void on_response_impl(int status, Text reason, int, Failure&) override {
    head.status = status;
    head.reason = standard(reason);
  }
  void on_field_impl(http::field, Text name, Text value, Failure&) override {
    (in_trailers_ ? trailers : head.headers).add(standard(name), standard(value));
  }
  // Boost 1.90 and later pass trailers to this function. Earlier versions pass them to the one above.
  void on_trailer_field_impl(http::field, Text name, Text value, Failure&) {
    trailers.add(standard(name), standard(value));
  }
  std::size_t on_body_impl(Text body, Failure&) override {
    data = standard(body);
    return body.size();
  }
  std::size_t on_chunk_body_impl(std::uint64_t, Text body, Failure& failure) override {
    return on_body_impl(body, failure);
  }
  void on_header_impl(Failure&) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>&, Failure&) override {}
  void on_chunk_header_impl(std::uint64_t, Text, Failure&) override {}
  void on_finish_impl(Failure&) override {}

  bool in_trailers_ = false;
};

}  // namespace

std::unique_ptr<Http1Parser> Http1Parser::for_request() { return std::make_unique<BeastParser<true>>(false); }

std::unique_ptr<Http1Parser> Http1Parser::for_response(std::string_view method) {
  return std::make_unique<BeastParser<false>>(method == "HEAD" || method == "CONNECT");
}

std::string_view reason_phrase(int status) {
  return standard(http::obsolete_reason(http::int_to_status(static_cast<unsigned>(status))));
}

}  // namespace om
