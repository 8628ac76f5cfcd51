#include "common/memory/forget/forget.h"

#include "common/memory/backup/purge.h"
#include "common/memory/dream/dream.h"
#include "common/memory/dream/findings.h"
#include "common/memory/dream/meaning_pass.h"
#include "common/memory/forget/planner.h"
#include "common/store/files/record_files.h"

namespace om::memory {
namespace {

// Gives nothing for an order to redact, which may change any line.
std::optional<LocalTombstone> journal(const ForgetPlan& plan, const WriteAccess& access,
                                      Diagnostics& diagnostics) {
  const Tombstone& tombstone = plan.tombstone;
  Tombstones all(access.store());
  all.correct_dates(access);
  LocalTombstone own{.before = all.fingerprint(), .memories = tombstone.memories};
  index::retry_until_usable(index::RefreshMode::kCatchUp, [&](index::RefreshMode effort) {
    const index::TurnIndex turns(access.store(), &access, effort, diagnostics);
    // Of a conversation or a project, turns may have come since the plan was made.
    if (tombstone.conversations.empty() && tombstone.projects.empty())
      own.untouched = turns.files_without(tombstone.turns);
  });
  append_to_journal(access, plan.journal_lines + to_json(tombstone) + '\n');
  all.add_unsaved(tombstone);
  own.after = all.fingerprint();
  return tombstone.secrets.empty() ? std::optional(std::move(own)) : std::nullopt;
}

}  // namespace

ForgetPlan plan_forgetting(const Store& store, const ForgetRequest& request, Diagnostics& diagnostics) {
  const extract::Rulebook rules = extract::Rulebook::of(store);
  // A dry run of a dream gives all that is known, in memory, where the planner may try things out.
  return index::retry_until_usable(index::RefreshMode::kCatchUp, [&](index::RefreshMode effort) {
    const index::TurnIndex turns(store, nullptr, effort, diagnostics);
    const Findings findings = find_claims(turns, Claims(store, nullptr, rules, false).bookmark, rules);
    CortexWriter settlement(store, nullptr, rules, effort, diagnostics, &findings);
    return plan_for(find_targets(request, turns, settlement), request, store, turns, settlement, rules);
  });
}

void forget(const Store& store, const Config& config, const ForgetPlan& plan, Diagnostics& diagnostics) {
  const std::optional<LocalTombstone> own =
      plan.empty() ? std::nullopt : journal(plan, WriteAccess(store), diagnostics);
  MeaningPass meaning(store, config, diagnostics);
  dream(store, config, {.forgetting = own ? &*own : nullptr}, diagnostics);
  purge_backups(store, config, diagnostics);
  meaning.run({});
}

}  // namespace om::memory
