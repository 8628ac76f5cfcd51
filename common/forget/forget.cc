#include "common/forget/forget.h"

#include "common/dream/dream.h"
#include "common/dream/findings.h"
#include "common/dream/meaning_pass.h"
#include "common/forget/planner.h"
#include "common/store/truth.h"

namespace om {

ForgetPlan plan_forgetting(const Store& store, const ForgetRequest& request, Diagnostics& diagnostics) {
  const Rulebook rules = Rulebook::of(store);
  // A dry run of a dream gives all that is known, in memory, where the planner may try things out.
  return index::with_rising_effort(index::Effort::kCatchUp, [&](index::Effort effort) {
    const index::TurnIndex turns(store, nullptr, effort, diagnostics);
    const Findings findings = find_claims(turns, Claims(store, nullptr, rules, false).bookmark, rules);
    Settlement settlement(store, nullptr, rules, effort, diagnostics, &findings);
    return plan_for(find_targets(request, turns, settlement), request, store, turns, settlement, rules);
  });
}

void forget(const Store& store, const Config& config, const ForgetPlan& plan, Diagnostics& diagnostics) {
  if (!plan.empty()) append_to_journal(WriteAccess(store), plan.journal_lines);
  MeaningPass meaning(store, config, diagnostics);
  dream(store, config, {}, diagnostics);
  meaning.run({});
}

}  // namespace om
