#include "tools/om-browser/recorder.h"

#include <algorithm>

#include "common/capture/site_activity.h"
#include "common/wire/aliases.h"
#include "common/wire/markup.h"
#include "tools/om-browser/refusal.h"

namespace om::browser {
namespace {

// The limits for the open exchanges of one site.
constexpr std::size_t kMostOpen = 64;
constexpr std::size_t kMostOpenBytes = 2 * kMaxRecordBytes;

constexpr std::size_t kLargestTurn = 8 * kMiB;

// A reply that is handed to another exchange may never go on, so its start is stored too.
bool has_text_to_store(const wire::DecodeResult& result) {
  return result.is_turn() || (result.kind == wire::ResultKind::kStep && !result.turn.user.empty() &&
                              !result.turn.assistant.empty());
}

// Turns that share an alias are versions of one turn, whatever their sources. So a page that knew the id of a
// reply from elsewhere could replace that turn.
void drop_foreign_aliases(const WriteAccess& access, std::vector<Turn>& turns, Diagnostics& diagnostics) {
  index::retry_until_usable(index::RefreshMode::kAsSaved, [&](index::RefreshMode mode) {
    const index::TurnIndex stored(access.store(), &access, mode, diagnostics);
    for (Turn& turn : turns) {
      std::vector<std::string> own = turn.aliases;  // A copy, because a damaged index makes this start again.
      std::erase_if(own, [&](const std::string& alias) {
        const std::vector<index::Version> versions =
            stored.fullest({identity_keys({.aliases = {alias}}).back()});
        return std::ranges::any_of(
            versions, [&](const index::Version& each) { return each.turn.source != turn.source; });
      });
      turn.aliases = std::move(own);
    }
  });
}

}  // namespace

Recorder::Settings::Settings(const Store& store, const Config& config, Diagnostics& diagnostics)
    : records_temporary(config.flag("capture.temporary_chats").value_or(false)),
      privacy(store, records_temporary),
      ingester(store, config, Profiles(config).usual(), diagnostics) {}

Recorder::Recorder(const Store& store, Diagnostics& diagnostics)
    : store_(store), diagnostics_(diagnostics), settings_(store, diagnostics) {}

Recorder::Receipt Recorder::record(const CaptureMessage& message) {
  store_sightings();
  if (!message.paused_times.empty()) {
    const std::string_view chat = message.page ? wire::text_after(message.page->path(), "/chat/") : "";
    UnrecordedChats(store_).add_times(message.site->source, chat, message.paused_times);
  }
  SiteState& site = sites_[message.site];
  auto open = site.exchanges.find(message.exchange);
  if (open == site.exchanges.end() && message.head) {
    make_room(site);
    open = site.exchanges.try_emplace(message.exchange, message, site.shared, sightings_).first;
  }
  if (open == site.exchanges.end() || message.offset > open->second.events())
    throw Refusal(kUnknownExchange, "earlier events of that exchange are missing",
                  "send it again from offset 0");

  OpenExchange& exchange = open->second;
  exchange.read(message);
  const bool is_too_large = exchange.bytes() > kMaxRecordBytes;
  if (message.is_last || is_too_large) {
    exchange.finish();
    site.exchanges.erase(open);
  }
  Receipt receipt = store_sightings();
  if (is_too_large)
    throw Refusal(kTooLarge, "the exchange is over 64 MiB, so the rest of it is not recorded");
  return receipt;
}

void Recorder::finish() {
  for (auto& [site, state] : sites_) {
    for (auto& [name, exchange] : state.exchanges) exchange.finish();
  }
  sites_.clear();
  store_sightings();
}

// Ends the exchanges that have been silent for longest.
void Recorder::make_room(SiteState& site) {
  std::size_t bytes = 0;
  for (const auto& [name, exchange] : site.exchanges) bytes += exchange.bytes();
  while (site.exchanges.size() >= kMostOpen || bytes > kMostOpenBytes) {
    const auto oldest = std::ranges::min_element(site.exchanges, {},
                                                 [](const auto& each) { return each.second.last_read(); });
    bytes -= oldest->second.bytes();
    oldest->second.finish();
    site.exchanges.erase(oldest);
  }
}

Recorder::Receipt Recorder::store_sightings() {
  Receipt receipt;
  if (sightings_.empty()) return receipt;
  Settings& settings = settings_.get();
  std::vector<Turn> turns;
  std::map<const wire::Site*, std::string> activity;  // Why nothing was read, or "" for a capture.
  for (const Sighting& sighting : sightings_) {
    if (std::optional<Turn> turn = admit(sighting, settings, receipt)) {
      turns.push_back(*std::move(turn));
      activity[sighting.site].clear();
      sites_[sighting.site].doubts = 0;
    } else if (shows_new_format(sighting)) {
      activity.try_emplace(sighting.site, sighting.result.reason);
    }
  }
  if (!turns.empty()) {
    const WriteAccess access(store_);
    drop_foreign_aliases(access, turns, diagnostics_);
    settings.ingester.store_turns(access, turns);
  }
  sightings_.clear();
  receipt.turns = static_cast<std::size_t>(
      std::ranges::count_if(turns, [](const Turn& turn) { return turn.salience.has_value(); }));
  if (receipt.turns < turns.size()) receipt.note = "forgotten";
  for (const auto& [site, unreadable] : activity) note_activity(*site, unreadable);
  return receipt;
}

// Returns the turn, redacted and scored, if it is to be stored.
std::optional<Turn> Recorder::admit(const Sighting& sighting, Settings& settings, Receipt& receipt) {
  const wire::DecodeResult& result = sighting.result;
  receipt.is_held |= result.kind == wire::ResultKind::kStep;
  if (const auto reason = settings.privacy.reason_to_skip(result, sighting.time, sighting.is_paused)) {
    receipt.note = *reason;
  } else if (!has_text_to_store(result)) {
    receipt.note = result.reason;
  } else if (result.may_be_temporary && !settings.records_temporary) {
    receipt.note = "it may be a temporary chat";
  } else if (result.turn.user.size() + result.turn.assistant.size() > kLargestTurn) {
    receipt.note = "the turn is over 8 MiB";
  } else if (Turn turn = result.turn; settings.ingester.prepare(turn)) {
    return turn;
  }
  return std::nullopt;
}

// A reply may lack its prompt because it answers a picture or an older message, and may lack text because it
// was stopped at once. That points to a new format only if it keeps happening.
bool Recorder::shows_new_format(const Sighting& sighting) {
  constexpr int kMostDoubts = 2;
  const Turn& turn = sighting.result.turn;
  if (sighting.result.kind != wire::ResultKind::kUnreadable) return false;
  const bool is_read_in_part = !turn.assistant.empty() || std::ranges::any_of(turn.aliases, wire::is_uuid);
  return !is_read_in_part || ++sites_[sighting.site].doubts > kMostDoubts;
}

void Recorder::note_activity(const wire::Site& site, const std::string& unreadable) try {
  capture::SiteActivity activity = capture::read_activity(store_, site);
  const bool is_news = activity.unreadable.empty();
  activity.unreadable = unreadable;
  if (unreadable.empty()) {
    activity.last_capture = now();
  } else if (is_news) {
    diagnostics_.warning(capture::unreadable_site_problem(site, activity));
  }
  capture::save_activity(store_, site, activity);
} catch (const Error& error) {
  diagnostics_.warning(error.problem());  // The turns are stored, so the capture has not failed.
}

}  // namespace om::browser
