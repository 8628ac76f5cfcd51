#include "common/capture/privacy.h"

#include <algorithm>
#include <array>

#include "common/base/json/document.h"
#include "common/base/json/writer.h"
#include "common/base/os/files.h"
#include "common/base/util/strings.h"
#include "common/store/files/capture_files.h"

namespace om::capture {
namespace {

// Ends the current pause, if there is one, and then starts `next`.
bool change_pauses(const Store& store, const std::optional<Pause>& next) {
  const Lock lock = Lock::acquire(store.lock_file("pauses"));
  std::vector<Pause> pauses = read_pauses(store);
  const Time time = now();
  const bool was_paused = !pauses.empty() && (!pauses.back().until || *pauses.back().until > time);
  if (was_paused) pauses.back().until = time;
  if (next) pauses.push_back(*next);

  json::Writer out(json::Layout::kIndented);
  out.begin_array();
  for (const Pause& pause : pauses) {
    out.begin_object().field("from", format_time(pause.from));
    if (pause.until) out.field("until", format_time(*pause.until));
    out.end_object();
  }
  replace_file(pauses_path(store), out.end_array().take() + "\n");
  return was_paused;
}

}  // namespace

std::vector<Pause> read_pauses(const Store& store) {
  const json::Document document(read_file_if_exists(pauses_path(store)).value_or("[]"));
  std::vector<Pause> pauses;
  for (const json::Value pause : document.root().items()) {
    if (const auto from = parse_time(pause["from"].str()))
      pauses.push_back({*from, parse_time(pause["until"].str())});
  }
  if (!document.root().is_array() || pauses.size() != document.root().size()) {
    throw Error({.file = pauses_path(store),
                 .cause = "is damaged, so nothing is recorded: there may be a pause",
                 .remedy = "delete the file"});
  }
  return pauses;
}

std::optional<Pause> current_pause(const Store& store) {
  const std::vector<Pause> pauses = read_pauses(store);
  if (pauses.empty() || !pauses.back().covers(now())) return std::nullopt;
  return pauses.back();
}

Pause pause_recording(const Store& store, std::optional<std::chrono::seconds> duration) {
  Pause pause{.from = now()};
  if (duration) pause.until = pause.from + *duration;
  change_pauses(store, pause);
  return pause;
}

bool resume_recording(const Store& store) { return change_pauses(store, std::nullopt); }

std::chrono::seconds parse_duration(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, std::int64_t>, 5> kUnits{
      {{"s", 1}, {"min", 60}, {"m", 60}, {"h", 3600}, {"d", 86400}}};
  std::chrono::seconds total{0};
  while (!text.empty()) {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    const auto count = parse_integer<std::uint16_t>(digits);
    std::string_view rest = text.substr(digits.size());
    const auto* const unit =
        std::ranges::find_if(kUnits, [&](const auto& each) { return consume(rest, each.first); });
    if (!count || unit == kUnits.end()) break;
    total += std::chrono::seconds(*count * unit->second);
    text = rest;
  }
  if (!text.empty() || total.count() == 0) {
    throw Error("a pause lasts a number of s, m, h or d, such as 20m or 1h30m",
                "without one it lasts until --resume");
  }
  return total;
}

Privacy::Privacy(Store store, bool records_temporary)
    : store_(std::move(store)), records_temporary_(records_temporary), unrecorded_(store_) {}

std::optional<std::string> Privacy::reason_to_skip(const wire::DecodeResult& result, Time time,
                                                   bool is_paused) {
  // The proxy and each browser add to the same file.
  if (const std::optional<Stamp> stamp = stamp_of(unrecorded_chats_path(store_));
      stamp != unrecorded_stamp_) {
    unrecorded_ = UnrecordedChats(store_);
    unrecorded_stamp_ = stamp;
  }
  const Turn& turn = result.turn;
  const bool is_history = result.kind == wire::ResultKind::kHistory;
  if (result.temporary == true && !records_temporary_) {
    unrecorded_.add_conversation_of(turn);
    return "a temporary chat";
  }
  if ((is_history || !result.temporary) && unrecorded_.has_conversation_of(turn)) return "a temporary chat";

  if (const std::optional<Stamp> stamp = stamp_of(pauses_path(store_)); stamp != pauses_stamp_) {
    pauses_ = read_pauses(store_);
    pauses_stamp_ = stamp;
  }
  const bool was_said_in_pause = (turn.time && is_paused_at(*turn.time)) || unrecorded_.has_turn(turn) ||
                                 (is_history && unrecorded_.has_time_of(turn));
  if (!was_said_in_pause && !is_paused && !is_paused_at(time)) return std::nullopt;
  // An older chat that is only opened during a pause may still be recorded later.
  if (!is_history) unrecorded_.add_turn(turn);
  return "paused";
}

bool Privacy::is_paused_at(Time time) const {
  return std::ranges::any_of(pauses_, [&](const Pause& pause) { return pause.covers(time); });
}

}  // namespace om::capture
