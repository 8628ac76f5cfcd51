#include "common/ingest/ingester.h"

#include <map>

#include "common/base/text/frame.h"
#include "common/base/util/own_call.h"
#include "common/base/util/strings.h"
#include "common/extract/claims/memory_id.h"
#include "common/ingest/salience.h"
#include "common/ingest/work_limits.h"
#include "common/store/config/privacy.h"
#include "common/store/project/exclusions.h"
#include "common/store/records/future_dates.h"
#include "common/wire/renaming.h"

namespace om::ingest {
namespace {

constexpr std::string_view kDefaultSource = "pipe";

// A mistake in the user's rules must not stop turns from being stored, so it is only a warning here. om-dream
// treats it as an error.
extract::Rulebook rules_or_built_in(const Store& store, Diagnostics& diagnostics) {
  try {
    return extract::Rulebook::of(store);
  } catch (const Error& error) {
    diagnostics.warning(error.problem());
    return extract::Rulebook();
  }
}

// Removes text that OneMemory itself produced. Returns whether any text is left.
bool strip_own_output(Turn& turn) {
  if (is_own_prompt(turn.user)) return false;
  strip_frames(turn.user);
  strip_frames(turn.assistant);
  // The turn may be output of om-grep --json, which adds a score.
  if (turn.salience) std::erase_if(turn.extra, [](const ExtraField& field) { return field.name == "score"; });
  return !trim(turn.user).empty() || !trim(turn.assistant).empty() || is_withdrawn(turn);
}

// A turn of unknown date counts as older than every tombstone.
bool is_forgotten_turn(const Turn& turn, const Tombstones& tombstones) {
  if (!is_misdated(turn)) return tombstones.covers(turn);
  Turn oldest = turn;
  oldest.time = ordering_time(turn);
  return tombstones.covers(oldest);
}

}  // namespace

Ingester::Ingester(const Store& store, const Config& config, std::string profile, Diagnostics& diagnostics)
    : redactor_(config),
      rules_(rules_or_built_in(store, diagnostics)),
      profiles_(config, profile == Profiles(config).usual() ? "" : std::move(profile)),
      diagnostics_(&diagnostics),
      questions_(store, diagnostics),
      turns_(diagnostics) {
  require_valid_privacy(config);
}

bool Ingester::prepare(Turn& turn) {
  if (!clean(turn)) return false;
  score(turn);
  return true;
}

void Ingester::score(Turn& turn) const { score_salience(turn, rules_); }

bool Ingester::clean(Turn& turn) {
  if (!strip_own_output(turn)) return false;
  if (turn.source.empty()) turn.source = kDefaultSource;
  const Asked asked = asked_before(turn, dialogues_);
  const Turn given = turn;
  if (redact_and_complete(turn, asked, redactor_)) {
    wire::rename_by_redacted_words(turn, given);
    if (!given.id.empty()) former_ids_.note(turn, given);
    const bool has_derived_id = given.id != turn.id || given.aliases != turn.aliases;
    for (const Redactor& earlier_redactor :
         has_derived_id ? redactor_.earlier_redactors() : std::vector<Redactor>()) {
      Turn former = given;
      redact_and_complete(former, asked, earlier_redactor);
      wire::rename_by_redacted_words(former, given);
      former_ids_.note(turn, former);
    }
  }
  // om-parse sends the parts of a split turn right after it, and redaction may have changed that turn's id.
  if (turn.split_from.empty()) last_ids_ = {given.id, turn.id};
  if (!turn.split_from.empty() && turn.split_from == last_ids_.first) turn.split_from = last_ids_.second;
  return true;
}

void Ingester::prepare(std::vector<Turn>& turns, const std::function<void(std::vector<Turn>&)>& assign_ids) {
  std::vector<Turn> given;
  std::vector<Asked> asked;
  Dialogues among_these;
  for (Turn& turn : turns) {
    if (!strip_own_output(turn)) continue;
    if (turn.source.empty()) turn.source = kDefaultSource;
    asked.push_back(asked_before(turn, among_these));
    given.push_back(std::move(turn));
  }
  const auto redact_and_name = [&](std::vector<Turn>& all, const Redactor& redactor) {
    all = given;
    bool had_secrets = false;
    for (std::size_t at = 0; at < all.size(); ++at)
      had_secrets |= redact_and_complete(all[at], asked[at], redactor);
    if (!all.empty()) assign_ids(all);
    return had_secrets;
  };
  if (redact_and_name(turns, redactor_)) {
    std::vector<Turn> former;
    for (const Redactor& earlier_redactor : redactor_.earlier_redactors()) {
      redact_and_name(former, earlier_redactor);
      for (std::size_t at = 0; at < turns.size(); ++at) former_ids_.note(turns[at], former[at]);
    }
  }
  for (Turn& turn : turns) score(turn);
}

Asked Ingester::asked_before(const Turn& turn, Dialogues& dialogues) {
  const std::optional<Asked> asked = dialogues.follow(turn);
  return asked ? *asked : questions_.before(turn);
}

bool Ingester::redact_and_complete(Turn& turn, Asked asked, const Redactor& redactor) const {
  const bool had_secrets = redactor.redact(turn, asked);
  limit_work(turn);
  if (turn.profile.empty()) turn.profile = profiles_.of("", {turn.project, turn.repo});
  if (turn.id.empty()) turn.id = derive_id(turn);
  return had_secrets;
}

bool Ingester::prepare(Memory& memory) const {
  strip_frames(memory.text);
  memory.text = std::string(trim(memory.text));
  if (memory.text.empty()) return false;
  const Memory given = memory;
  if (redact_and_complete(memory, redactor_) && !is_memory_id(given.id)) {
    for (const Redactor& earlier_redactor : redactor_.earlier_redactors()) {
      Memory former = given;
      redact_and_complete(former, earlier_redactor);
      former_ids_.note(memory, former);
    }
  }
  return true;
}

bool Ingester::redact_and_complete(Memory& memory, const Redactor& redactor) const {
  const bool had_secrets = redactor.redact(memory);
  if (memory.profile.empty()) memory.profile = profiles_.of("", {memory.project, memory.repo});
  if (!is_memory_id(memory.id)) {
    redactor.redact(memory.id);
    if (!memory.id.empty()) memory.extra.push_back({"imported_id", json::Writer().value(memory.id).take()});
    memory.id = extract::memory_id(memory);
  }
  return had_secrets;
}

std::vector<std::size_t> Ingester::store_turns(const WriteAccess& access, std::span<Turn> turns) {
  questions_.note_change();
  former_ids_.restore(access, turns, *diagnostics_);
  if (!tombstones_) tombstones_.emplace(access.store());
  tombstones_->refresh();
  tombstones_->correct_dates(access);
  // Read the config each time, so that a new exclusion applies without a restart.
  const Exclusions exclusions(Config(access.store().config()));
  if (tombstones_->empty() && exclusions.empty()) return turns_.write(access, turns);

  std::map<std::string, bool> excluded;  // Cached, because each check makes system calls.
  const auto is_excluded = [&](const std::string& place) {
    const auto [known, is_new] = excluded.try_emplace(place);
    if (is_new) known->second = exclusions.covers(place);
    return known->second;
  };
  std::vector<Turn> admitted;
  std::vector<std::size_t> places;
  for (std::size_t at = 0; at < turns.size(); ++at) {
    if (is_forgotten_turn(turns[at], *tombstones_) || is_excluded(turns[at].project) ||
        is_excluded(turns[at].repo)) {
      turns[at] = {.id = turns[at].id, .source = turns[at].source};
    } else {
      admitted.push_back(std::move(turns[at]));
      places.push_back(at);
    }
  }
  std::vector<std::size_t> conflicts = turns_.write(access, admitted);
  for (std::size_t& conflict : conflicts) conflict = places[conflict];
  for (std::size_t at = 0; at < admitted.size(); ++at) turns[places[at]] = std::move(admitted[at]);
  return conflicts;
}

}  // namespace om::ingest
