#include "common/memory/dream/dream.h"

#include <algorithm>
#include <map>

#include "common/base/util/strings.h"
#include "common/memory/dream/confirmation.h"
#include "common/memory/dream/corrections.h"
#include "common/memory/dream/extract_claims.h"
#include "common/memory/export/exports.h"
#include "common/memory/export/purge_exports.h"
#include "common/memory/purge/apply_tombstones.h"
#include "common/search/query/briefing.h"
#include "common/search/query/recall.h"

namespace om::memory {
namespace {

using index::RefreshMode;

void write_working_memory(const Store& store, const Config& config, Diagnostics& diagnostics) {
  auto texts = search::Recall(store, config, diagnostics).read([&](const search::SearchContext& context) {
    std::set<std::string> profiles = search::facet_values(context.turns.table(), index::Facet::kProfile);
    profiles.merge(search::facet_values(context.memories.table(), index::Facet::kProfile));
    std::map<std::string, std::string> by_name;
    for (const std::string& profile : profiles) {
      const std::string text =
          search::brief(context, {.filter = {.profile = profile}}, search::configured_budget(config)).text;
      if (!text.empty()) by_name[profile_file_name(profile) + ".md"] = text + '\n';
    }
    return by_name;
  });
  for (const std::string& name : list_directory(store.working_memory())) {
    if (name.ends_with(".md") && !texts.contains(name)) remove_file(store.working_memory() / name);
  }
  for (const auto& [name, text] : texts) {
    const Path path = store.working_memory() / name;
    if (read_file_if_exists(path) != text) replace_file(path, text, Durability::kCache);
  }
}

}  // namespace

DreamReport dream(const Store& store, const Config& config, DreamOptions options, Diagnostics& diagnostics) {
  return dream(store, config, extract::Rulebook::of(store), options, diagnostics);
}

DreamReport dream(const Store& store, const Config& config, const extract::Rulebook& rules,
                  DreamOptions options, Diagnostics& diagnostics) {
  const auto with_access = [&](const auto& work) {
    if (options.dry_run) return work(nullptr);
    const WriteAccess access(store);
    return work(&access);
  };
  std::optional<Lock> dream_lock;
  bool has_caught_up = false;
  if (!options.dry_run) {
    with_access([](const WriteAccess*) {});  // Throws a clear error if the store is not writable.
    dream_lock = Lock::acquire(store.lock_file("dream"));
    has_caught_up =
        apply_tombstones(WriteAccess(store), options.forgetting, diagnostics).has_updated_turn_index;
  }

  DreamReport report = index::retry_until_usable(
      options.rebuild ? RefreshMode::kRebuild : RefreshMode::kCatchUp, [&](RefreshMode mode) {
        const RefreshMode of_turns =
            has_caught_up && mode == RefreshMode::kCatchUp ? RefreshMode::kAsSaved : mode;
        const index::TurnIndex turns = with_access([&](const WriteAccess* access) {
          return index::TurnIndex(store, access, of_turns, diagnostics);
        });
        ExtractedClaims extracted =
            extract_claims(turns, ClaimIndex(store, nullptr, rules, false, options.forgetting).cursor, rules);
        extracted.forgetting = options.forgetting;
        return with_access([&](const WriteAccess* access) {
          if (const auto problem = access != nullptr ? save_noted_uses(*access) : std::nullopt)
            diagnostics.warning(*problem);
          CortexWriter writer(store, access, rules, mode, diagnostics, &extracted);
          // Forgetting reads the whole journal again, which brings back the proposals that were dropped.
          drop_outdated_proposals(writer.claims(), turns,
                                  options.forgetting != nullptr ? 0 : extracted.from.docs);
          confirm_instructions(writer, turns, rules, extracted.from.docs);
          return DreamReport{extracted.turns_read, writer.finish()};
        });
      });
  if (options.dry_run) return report;
  write_working_memory(store, config, diagnostics);
  report.are_exports_purged = purge_exports(store, config, diagnostics);
  purge_blocks(store, config, report.changes, diagnostics);
  return report;
}

}  // namespace om::memory
