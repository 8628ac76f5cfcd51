#include "common/memory/forget/forget.h"

#include <set>

#include "common/memory/backup/purge.h"
#include "common/memory/dream/dream.h"
#include "common/memory/dream/embedding_pass.h"
#include "common/memory/dream/extract_claims.h"
#include "common/memory/forget/planner.h"
#include "common/memory/purge/apply_tombstones.h"
#include "common/store/files/record_files.h"

namespace om::memory {
namespace {

// This empty file exists from just before a tombstone is written until the words have left every file.
Path unfinished_file(const Store& store) { return store.local() / "forgetting"; }

// Returns the ids of the conversations that are forgotten whole.
std::set<std::string> whole_conversations(const ForgetPlan& plan) {
  const std::set<std::uint64_t> keys(plan.tombstone.conversations.begin(),
                                     plan.tombstone.conversations.end());
  std::set<std::string> ids;
  for (const Turn& turn : plan.turns) {
    if (keys.contains(conversation_key(turn.profile, turn.source, turn.conversation)))
      ids.insert(turn.conversation);
  }
  return ids;
}

// Returns nothing for a redaction tombstone, which may change any line and so needs a full rebuild.
std::optional<LocalTombstone> journal(const ForgetPlan& plan, const WriteAccess& access,
                                      Diagnostics& diagnostics) {
  const Tombstone& tombstone = plan.tombstone;
  Tombstones all(access.store());
  all.correct_dates(access);
  LocalTombstone own{.before = all.fingerprint(), .memories = tombstone.memories};
  index::retry_until_usable(index::RefreshMode::kCatchUp, [&](index::RefreshMode mode) {
    const index::TurnIndex turns(access.store(), &access, mode, diagnostics);
    // A conversation or project may have gained turns since the plan was made. The index knows the
    // conversation of every line, but not the project of a hidden one.
    if (tombstone.projects.empty())
      own.untouched = turns.files_without(tombstone.turns, whole_conversations(plan));
  });
  replace_file(unfinished_file(access.store()), "");
  append_to_journal(access, plan.journal_lines + to_json(tombstone) + '\n');
  all.add_unsaved(tombstone);
  own.after = all.fingerprint();
  return tombstone.secrets.empty() ? std::optional(std::move(own)) : std::nullopt;
}

}  // namespace

ForgetPlan plan_forgetting(const Store& store, const ForgetRequest& request, extract::KeptRules& rules,
                           Diagnostics& diagnostics) {
  const extract::Rulebook& rulebook = rules.of(store);
  // A dry-run dream builds the complete claim index in memory, where the planner can simulate changes.
  return index::retry_until_usable(index::RefreshMode::kCatchUp, [&](index::RefreshMode mode) {
    const index::TurnIndex turns(store, nullptr, mode, diagnostics);
    const ExtractedClaims extracted =
        extract_claims(turns, ClaimIndex(store, nullptr, rulebook, false).cursor, rulebook);
    CortexWriter writer(store, nullptr, rulebook, mode, diagnostics, &extracted);
    const Targets targets = find_targets(request, turns, writer);
    return Planner(turns, writer, rulebook).plan(targets, request, store);
  });
}

bool forget(const Store& store, const Config& config, const ForgetPlan& plan, extract::KeptRules& rules,
            Diagnostics& diagnostics) {
  const std::optional<LocalTombstone> own =
      plan.empty() ? std::nullopt : journal(plan, WriteAccess(store), diagnostics);
  EmbeddingPass embeddings(store, config, diagnostics);
  const DreamReport report =
      dream(store, config, rules.of(store), {.forgetting = own ? &*own : nullptr}, diagnostics);
  const bool is_finished = purge_backups(store, config, diagnostics) && report.are_exports_purged;
  if (is_finished) remove_file(unfinished_file(store));
  embeddings.run({});
  return is_finished;
}

void finish_forgetting(const Store& store, const Config& config, extract::KeptRules& rules,
                       Diagnostics& diagnostics) {
  if (stamp_of(unfinished_file(store)) || has_unapplied_tombstones(store))
    forget(store, config, {}, rules, diagnostics);
}

}  // namespace om::memory
