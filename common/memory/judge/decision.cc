#include "common/memory/judge/decision.h"

#include <algorithm>
#include <cmath>

#include "common/base/util/strings.h"
#include "common/store/records/future_dates.h"

namespace om::judge {
namespace {

// The least opinion for each outcome. See tests/memory/judge/README.md for how they were chosen.
struct Bars {
  double memory;
  double memory_with_rules;  // For what a rule has found as well.
  double suggestion;
};
constexpr Bars kAtWork{.memory = 0.75, .memory_with_rules = 0.4, .suggestion = 0.35};
constexpr Bars kInChat{.memory = 0.92, .memory_with_rules = 0.5, .suggestion = 0.35};

// In a message this short there is no pasted text or story for the rules to have missed.
constexpr std::size_t kPlainMessage = 160;

void rule_on(const Memory& note, double lasts, const Turn& turn, const extract::Rulebook& rules,
             memory::Judgement& judgement) {
  using enum Verdict::Ruling;
  const bool at_work = extract::is_at_work(turn, rules);
  const Bars& bars = at_work ? kAtWork : kInChat;
  const Evidence& said = note.evidence.front();
  if (note.status == Status::kActive) {
    if (lasts < bars.memory_with_rules && turn.user.size() > kPlainMessage) judgement.rule(said, kSuggest);
  } else if (lasts < bars.suggestion) {
    judgement.rule(said, kDrop);
  } else if (lasts >= bars.memory && extract::is_clear_and_firm(said.quote, at_work, rules)) {
    judgement.rule(said, kKeep);
  }
}

void propose(const Turn& turn, const Judged& judged, const Bars& bars, const extract::Rulebook& rules,
             memory::Judgement& judgement) {
  const auto& [candidate, opinion] = judged;
  // A gotcha needs proof, which one sentence cannot give.
  const Category category =
      opinion.category == Category::kGotcha ? Category::kProjectContext : opinion.category;
  extract::Finding finding =
      extract::finding_of(candidate, category, opinion.lasts >= bars.memory, turn, rules);
  finding.confidence = std::min(0.9, std::round(100 * opinion.lasts) / 100);
  if (trim(finding.quote).empty()) return;
  Memory memory = extract::memory_of(finding, turn, rules);
  memory.updated = ordering_time(turn);
  judgement.propose(std::move(memory), {.clauses = extract::ids_of_clauses(finding.plain, turn, rules)});
}

}  // namespace

void decide(const Turn& turn, std::span<const Judged> sentences, memory::Claims& claims,
            const extract::Rulebook& rules, memory::Judgement& judgement) {
  if (sentences.empty()) return;
  const Bars& bars = extract::is_at_work(turn, rules) ? kAtWork : kInChat;
  const std::vector<Memory> notes = memory::made_below(Judge::kLocal, turn, claims);
  std::vector<Evidence> used;
  for (const extract::Claim* claim : claims.citing(turn.source, turn.id)) {
    if (claim->memory.category != Category::kGotcha)
      used.insert(used.end(), claim->memory.evidence.begin(), claim->memory.evidence.end());
  }

  for (const Judged& judged : sentences) {
    const Evidence sentence{turn.id, turn.source, turn.time, judged.candidate.sentence};
    const auto is_of_it = [&](const Evidence& said) { return extract::share_words(said, sentence); };
    for (const Memory& note : notes) {
      if (note.category != Category::kGotcha && is_of_it(note.evidence.front()))
        rule_on(note, judged.opinion.lasts, turn, rules, judgement);
    }
    if (judged.opinion.lasts >= bars.suggestion && std::ranges::none_of(used, is_of_it))
      propose(turn, judged, bars, rules, judgement);
  }
}

}  // namespace om::judge
