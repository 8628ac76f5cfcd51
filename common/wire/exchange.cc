#include "common/wire/exchange.h"

#include <utility>

#include "common/wire/services.h"

namespace om::wire {

Exchange::Exchange(const Endpoint& endpoint, Request request, SharedState& shared, ResultSink sink)
    : request_(std::move(request)),
      sink_(std::move(sink)),
      decoder_(endpoint.make({request_, shared, sink_})) {}

template <typename Step>
void Exchange::guarded(const Step& step) {
  if (!decoder_) return;
  try {
    step();
  } catch (const std::exception& error) {
    give_up(error.what());
  }
}

void Exchange::request_data(std::string_view bytes) {
  guarded([&] {
    if (is_socket_) {
      client_frames_.feed(bytes, [this](std::string_view text) { decoder_->read_request(text); });
    } else {
      check_body_size(request_body_.size() + bytes.size());
      request_body_ += bytes;
    }
  });
}

void Exchange::request_end() {
  if (std::exchange(request_ended_, true) || request_.method == "GET") return;
  guarded([&] { decoder_->read_request(decode_body(request_.headers, std::exchange(request_body_, {}))); });
  response_data(std::exchange(early_response_, {}));
}

void Exchange::response_head(int status, const Headers& headers) {
  if (is_challenge(headers)) {
    stop(ResultKind::kChallenged, "the site answered with a bot challenge");
  } else if (status == 101) {
    is_socket_ = true;
  } else if (status / 100 == 2) {
    guarded([&] { response_.emplace(headers); });
  } else {
    stop(ResultKind::kFailed, "the service answered with status " + std::to_string(status));
  }
}

void Exchange::response_data(std::string_view bytes) {
  guarded([&] {
    if (is_socket_) {
      server_frames_.feed(bytes, [this](std::string_view text) { decoder_->read_message(text); });
    } else if (!request_ended_ && request_.method != "GET") {
      check_body_size(early_response_.size() + bytes.size());
      early_response_ += bytes;
    } else if (response_) {
      response_->feed(bytes, [this](std::string_view piece) { decoder_->read_response(piece); });
    }
  });
}

void Exchange::client_message(std::string_view text) {
  guarded([&] { decoder_->read_request(text); });
}

void Exchange::server_message(std::string_view text) {
  guarded([&] { decoder_->read_message(text); });
}

void Exchange::finish() {
  if (!response_ && !is_socket_) stop(ResultKind::kFailed, "there was no answer");
  request_end();
  guarded([this] { decoder_->finish(); });
  decoder_.reset();
}

void Exchange::give_up(std::string reason) { stop(ResultKind::kUnreadable, std::move(reason)); }

void Exchange::stop(ResultKind kind, std::string reason) {
  if (!decoder_) return;
  decoder_.reset();
  request_body_ = early_response_ = std::string();
  sink_({.kind = kind, .reason = std::move(reason)});
}

}  // namespace om::wire
