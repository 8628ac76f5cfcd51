#include "common/wire/decoder.h"

#include <algorithm>
#include <utility>

#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"
#include "common/store/records/future_dates.h"
#include "common/wire/aliases.h"

namespace om::wire {

void Decoder::read_response(std::string_view bytes) {
  events_.feed(bytes, [this](std::string_view name, std::string_view data) {
    if (finished_) return;
    if (data.starts_with(kDoneEvent)) {
      on_event(kDoneEvent, {});
    } else {
      on_event(name, parse(data));
    }
  });
}

void Decoder::finish() {
  if (!std::exchange(finished_, true)) on_end();
}

json::Value Decoder::parse(std::string_view text) {
  if (!document_.parse(text).exists() && !text.empty()) unparsed_ = document_.problem().cause;
  return document_.root();
}

void Decoder::report(DecodeResult result) const {
  Turn& turn = result.turn;
  turn.user = repair_utf8(trim(turn.user));
  turn.assistant = repair_utf8(trim(turn.assistant));
  turn.id = qualified_id(turn.id, turn.conversation);
  std::erase_if(turn.aliases, [](const std::string& alias) { return !is_unique_id(alias); });
  if (!turn.time && result.kind == ResultKind::kHistory) mark_undated(turn, started_);
  if (!turn.time) turn.time = started_;
  if (turn.origin.empty()) turn.origin = request().url.origin().append(request().url.path());
  if (result.is_turn() && (turn.user.empty() || turn.assistant.empty())) {
    result.kind = ResultKind::kUnreadable;
    result.reason = turn.user.empty() ? "the user's text was not found" : "the reply has no text";
    if (!unparsed_.empty()) result.reason += "; " + unparsed_;
  }
  context_.sink(std::move(result));
}

void Decoder::report_unreadable_history() const {
  report({.kind = ResultKind::kUnreadable, .reason = "the conversation's messages were not found"});
}

void mark_failed(DecodeResult& result) {
  result.kind = ResultKind::kFailed;
  result.reason = "the service reported an error";
}

void mark_step(DecodeResult& result) {
  if (result.kind != ResultKind::kTurn) return;
  result.kind = ResultKind::kStep;
  result.reason = "the reply is still to come";
}

void mark_background(DecodeResult& result) {
  result.kind = ResultKind::kBackground;
  result.reason = "a request that no one typed";
}

void update(std::string& field, json::Value value) {
  if (!value.str().empty()) field = value.str();
}

void add_alias(Turn& turn, std::string_view reply_id) {
  if (is_unique_id(reply_id) && turn.aliases.size() < kMostAliases &&
      std::ranges::count(turn.aliases, reply_id) == 0)
    turn.aliases.emplace_back(reply_id);
}

}  // namespace om::wire
