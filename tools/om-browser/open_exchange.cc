#include "tools/om-browser/open_exchange.h"

#include <algorithm>
#include <span>

namespace om::browser {

OpenExchange::OpenExchange(const CaptureMessage& first, wire::SharedState& shared,
                           std::vector<Sighting>& sightings)
    : site_(first.site),
      sightings_(sightings),
      first_page_(first.page),
      began_on_temporary_page_(first.is_on_temporary_page),
      is_socket_(first.head->status == 101),
      lacks_start_(first.head->lacks_start),
      exchange_(*first.head->endpoint, first.head->request, shared,
                [this](wire::DecodeResult result) { take(std::move(result)); }) {
  exchange_.response_head(first.head->status, {});
}

void OpenExchange::read(const CaptureMessage& message) {
  last_read_ = now();
  is_paused_ = message.is_paused;
  is_on_temporary_page_ = message.is_on_temporary_page;
  saw_temporary_page_ |= is_on_temporary_page_;
  const std::size_t known = std::min(events_ - message.offset, message.events.size());
  for (const CaptureMessage::Event& event : std::span(message.events).subspan(known)) read(event);
}

void OpenExchange::read(const CaptureMessage::Event& event) {
  ++events_;
  bytes_ += event.bytes.size();
  if (event.time || is_socket_) exchange_.set_time(event.time.value_or(last_read_));
  if (is_paused_) last_paused_ = event.time.value_or(last_read_);
  has_response_ |= !event.is_from_page && !event.bytes.empty();
  if (is_socket_)
    return event.is_from_page ? exchange_.client_message(event.bytes) : exchange_.server_message(event.bytes);
  if (event.is_from_page) return exchange_.request_data(event.bytes);
  exchange_.request_end();
  exchange_.response_data(event.bytes);
}

void OpenExchange::take(wire::DecodeResult result) {
  // A request that is stopped before any answer says nothing about the site's format.
  if (result.kind == wire::ResultKind::kUnreadable && !has_response_) wire::mark_failed(result);
  // A socket carries many turns, and so does the timeline, whose results are the ones that may be temporary.
  const bool is_only_turn = !is_socket_ && !result.may_be_temporary;
  const bool began_in_pause = last_paused_ && (is_only_turn || result.turn.time <= last_paused_);
  settle_whether_temporary(result);
  sightings_.push_back({site_, std::move(result), exchange_.request().time, is_paused_ || began_in_pause});
}

// A temporary chat is barred for good, and a doubtful one is only skipped. The tab may move while an exchange
// is open, and a socket or a history request may be for any chat. So the address is proof only for a prompt
// that was sent from it.
void OpenExchange::settle_whether_temporary(wire::DecodeResult& result) const {
  const bool is_prompt = exchange_.request().method == "POST" && result.kind != wire::ResultKind::kHistory;
  if (is_prompt && began_on_temporary_page_) result.temporary = true;
  if (result.may_be_temporary && !is_socket_ && first_page_) {
    const bool has_own_address = first_page_->path().ends_with("/chat/" + result.turn.conversation);
    result.may_be_temporary = saw_temporary_page_ && !has_own_address;
  } else if (!is_prompt && is_on_temporary_page_) {
    result.may_be_temporary = true;
  }
  // The missing start may have said that the chat is temporary, which is then known only by its id.
  if (lacks_start_ && result.turn.conversation.empty()) result.may_be_temporary = true;
}

}  // namespace om::browser
