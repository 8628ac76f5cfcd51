#include "tools/om-browser/open_exchange.h"

#include <algorithm>
#include <span>

#include "common/wire/markup.h"

namespace om::browser {
namespace {

// ChatGPT and claude.ai show a temporary chat in the tab's address.
bool is_temporary_page(const std::optional<Url>& page) {
  if (!page) return false;
  const Form query = parse_form(wire::text_after(page->target, "?"));
  return find_field(query, "temporary-chat") == "true" ||
         find_field(query, "incognito").value_or("false") != "false";
}

}  // namespace

OpenExchange::OpenExchange(const CaptureMessage& first, wire::SharedState& shared,
                           std::vector<Sighting>& sightings)
    : site_(first.site),
      sightings_(sightings),
      first_page_(first.page),
      is_socket_(first.head->status == 101),
      lacks_start_(first.head->lacks_start),
      exchange_(*first.head->endpoint, first.head->request, shared,
                [this](wire::DecodeResult result) { take(std::move(result)); }) {
  exchange_.response_head(first.head->status, {});
}

void OpenExchange::read(const CaptureMessage& message) {
  last_read_ = now();
  is_paused_ = message.is_paused;
  if (is_paused_) last_paused_ = last_read_;
  saw_temporary_page_ |= is_temporary_page(message.page);
  const std::size_t known = std::min(events_ - message.offset, message.events.size());
  for (const CaptureMessage::Event& event : std::span(message.events).subspan(known)) read(event);
}

void OpenExchange::read(const CaptureMessage::Event& event) {
  ++events_;
  bytes_ += event.bytes.size();
  if (event.time) exchange_.set_time(*event.time);
  has_response_ |= !event.is_from_page && !event.bytes.empty();
  if (is_socket_)
    return event.is_from_page ? exchange_.client_message(event.bytes) : exchange_.server_message(event.bytes);
  if (event.is_from_page) return exchange_.request_data(event.bytes);
  exchange_.request_end();
  exchange_.response_data(event.bytes);
}

void OpenExchange::take(wire::DecodeResult result) {
  // The missing start may have said that the chat is temporary, which is then known only by its id.
  if (lacks_start_ && result.turn.conversation.empty()) return;
  // A request that is stopped before any answer says nothing about the site's format.
  if (result.kind == wire::ResultKind::kUnreadable && !has_response_) wire::mark_failed(result);
  settle_whether_temporary(result);
  const bool began_in_pause = last_paused_ && result.turn.time <= last_paused_;
  sightings_.push_back({site_, std::move(result), exchange_.request().time, is_paused_ || began_in_pause});
}

// The tab may move to another chat while an exchange is open, and a socket or a history request may be for
// any chat. So the address counts only for a prompt that was sent from it, or if the traffic itself cannot
// tell.
void OpenExchange::settle_whether_temporary(wire::DecodeResult& result) const {
  const bool is_prompt = exchange_.request().method == "POST" && result.kind != wire::ResultKind::kHistory;
  if (is_prompt && is_temporary_page(first_page_)) result.temporary = true;
  if (!result.may_be_temporary || !first_page_) return;
  const bool has_own_address = first_page_->path().ends_with("/chat/" + result.turn.conversation);
  result.may_be_temporary = saw_temporary_page_ && !has_own_address;
}

}  // namespace om::browser
