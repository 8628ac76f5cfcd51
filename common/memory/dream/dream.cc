#include "common/memory/dream/dream.h"

#include <algorithm>
#include <map>

#include "common/base/util/strings.h"
#include "common/memory/dream/backing.h"
#include "common/memory/dream/corrections.h"
#include "common/memory/dream/findings.h"
#include "common/memory/export/exports.h"
#include "common/memory/purge/apply_tombstones.h"
#include "common/search/query/briefing.h"
#include "common/search/query/recall.h"

namespace om::memory {
namespace {

using index::RefreshMode;

void write_working_memory(const Store& store, const Config& config, Diagnostics& diagnostics) {
  auto texts = search::Recall(store, config, diagnostics).read([&](const search::SearchContext& shelves) {
    std::set<std::string> profiles = search::facet_values(shelves.turns.table(), index::Facet::kProfile);
    profiles.merge(search::facet_values(shelves.memories.table(), index::Facet::kProfile));
    std::map<std::string, std::string> by_name;
    for (const std::string& profile : profiles) {
      const std::string text =
          search::brief(shelves, {.filter = {.profile = profile}}, search::configured_budget(config)).text;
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

void erase_lost_turns(const WriteAccess& access, Diagnostics& diagnostics) {
  try {
    index::TurnIndex(access.store(), &access, RefreshMode::kAsSaved, diagnostics).erase_lost_lines();
  } catch (const index::Unusable&) {
    std::filesystem::remove_all(access.store().index());
  }
}

}  // namespace

DreamReport dream(const Store& store, const Config& config, DreamOptions options, Diagnostics& diagnostics) {
  const extract::Rulebook rules = extract::Rulebook::of(store);
  const auto with_access = [&](const auto& work) {
    if (options.dry_run) return work(nullptr);
    const WriteAccess access(store);
    return work(&access);
  };
  std::optional<Lock> only_dream;
  if (!options.dry_run) {
    with_access([](const WriteAccess*) {});  // Explains a store that cannot be written.
    only_dream = Lock::acquire(store.lock_file("dream"));
    const WriteAccess access(store);
    for (const Problem& problem : sweep(access, options.forgetting)) diagnostics.warning(problem);
    if (options.forgetting != nullptr) erase_lost_turns(access, diagnostics);
  }

  DreamReport report = index::retry_until_usable(
      options.rebuild ? RefreshMode::kRebuild : RefreshMode::kCatchUp, [&](RefreshMode effort) {
        const index::TurnIndex turns = with_access(
            [&](const WriteAccess* access) { return index::TurnIndex(store, access, effort, diagnostics); });
        Findings findings =
            find_claims(turns, Claims(store, nullptr, rules, false, options.forgetting).bookmark, rules);
        findings.forgetting = options.forgetting;
        return with_access([&](const WriteAccess* access) {
          if (const auto problem = access != nullptr ? save_noted_uses(*access) : std::nullopt)
            diagnostics.warning(*problem);
          CortexWriter settlement(store, access, rules, effort, diagnostics, &findings);
          // Forgetting reads the whole journal again, which brings back the proposals that were dropped.
          drop_outdated_proposals(settlement.claims(), turns,
                                  options.forgetting != nullptr ? 0 : findings.from.docs);
          back_orders(settlement, turns, rules, findings.from.docs);
          return DreamReport{findings.turns_read, settlement.finish()};
        });
      });
  if (options.dry_run) return report;
  write_working_memory(store, config, diagnostics);
  purge_exports(store, config, diagnostics);
  purge_blocks(store, config, report.changes, diagnostics);
  return report;
}

}  // namespace om::memory
